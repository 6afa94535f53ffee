"""Bi-RAE on its page and in the tour."""
