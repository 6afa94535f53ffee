"""A word's lines, narrowed and sorted."""
