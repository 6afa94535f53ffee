"""Gives each use a sense, or none."""
