"""A visitor's own data. It lives in their session alone, and comes only from their browser."""
