"""A word's senses, the ways of finding them, their ranking, and people's entries."""
