"""Topics and topic vectors."""
