"""Senses as groups of a word's uses."""
