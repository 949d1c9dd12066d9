"""The write path: clean, identify, store, embed, publish."""
