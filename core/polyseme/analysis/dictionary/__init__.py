"""A corpus against a dictionary."""
