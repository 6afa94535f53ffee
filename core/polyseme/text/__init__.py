"""Words, and their places in a text."""
