"""The kept text, its index, and queries of it."""
