"""`duplicates`: finds the papers that are one, joins them, and undoes a join."""
