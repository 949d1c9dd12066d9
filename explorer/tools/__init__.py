"""The jobs that are built on the store and the search, one command each."""
