"""The two papers' methods, shown on one word."""
