"""Senses by uses: a word with its readings, its entry and its tagger."""
