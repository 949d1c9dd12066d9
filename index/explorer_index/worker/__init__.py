"""The process in which sentence-transformers runs. Nothing here may import FAISS."""
