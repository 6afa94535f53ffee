"""Uses and texts as vectors."""
