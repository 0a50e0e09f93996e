"""CPD, LL1 and Tucker, one module each."""
