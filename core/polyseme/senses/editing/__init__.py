"""Changes to entries, each in one transaction."""
