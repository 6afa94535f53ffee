"""Anchors, the rotations that they fix, and how good those are."""
