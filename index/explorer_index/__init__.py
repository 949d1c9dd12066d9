"""Ids, text and vectors: encoders, the vector index and the keyword index.

Nothing here knows what a paper is. Import the modules directly: this file stays empty so that the
torch worker never loads FAISS.
"""
