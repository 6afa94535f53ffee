"""Timelines, and the Compare page."""
