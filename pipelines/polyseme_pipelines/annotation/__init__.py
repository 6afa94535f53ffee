"""Annotations in files: blind sheets out and in, and everything about a word in one archive."""
