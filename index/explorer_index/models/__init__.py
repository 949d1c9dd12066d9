"""Text to vectors: the models, their export, and where they run."""
