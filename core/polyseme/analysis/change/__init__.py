"""Senses and words over time, and among groups of documents."""
