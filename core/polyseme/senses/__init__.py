"""A word's senses, the ways of finding them, their ranking, and a user's corrections."""
