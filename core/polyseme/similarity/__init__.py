"""Vectors for comparing words in context, and documents."""
