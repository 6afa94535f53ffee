"""Encoders turn each use of a word into a vector, its reading."""
