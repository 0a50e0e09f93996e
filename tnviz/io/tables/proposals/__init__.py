"""Every guess about a table. Each ends as a layout, which the user can see and change."""
