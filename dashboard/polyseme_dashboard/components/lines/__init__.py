"""A word's lines, and the controls that narrow them."""
