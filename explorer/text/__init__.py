"""Text handling that every other part shares."""
