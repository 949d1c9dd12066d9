"""The process in which sentence-transformers or Ray runs. Nothing here may import FAISS."""
