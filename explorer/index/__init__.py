"""The derived files of a library: vectors, and the two indexes. All can be made again."""
