"""The files in a library's `cache/` folder. All of them can be made again from the store."""
