"""SQLite, the only truth: tables, transactions and filters."""
