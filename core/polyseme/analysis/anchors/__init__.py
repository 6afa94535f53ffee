"""Anchors, and the alignments that they give."""
