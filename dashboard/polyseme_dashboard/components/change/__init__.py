"""Timelines, and the controls that they share with the Compare page."""
