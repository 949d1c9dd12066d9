"""From a query, or from papers, to hits. Start reading at pipeline.py."""
