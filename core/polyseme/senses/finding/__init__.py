"""Drafts a word's senses from the readings of its uses."""
