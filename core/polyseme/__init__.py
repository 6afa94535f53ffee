"""Word senses from plain text."""
