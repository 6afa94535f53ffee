"""The In context page."""
