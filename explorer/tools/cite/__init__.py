"""`cite`: a draft is read, split into claims, and set against the library."""
