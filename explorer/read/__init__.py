"""Names and bytes to records, and records to papers. Nothing here knows a library."""
