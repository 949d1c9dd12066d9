"""From a question, or from papers, to hits."""
