"""Compares and saves alignments."""
