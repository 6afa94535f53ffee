"""Builds that the dashboard starts: their input, their process, and their state on disk."""
