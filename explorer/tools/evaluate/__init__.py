"""`evaluate`: how well each mode ranks on one library."""
