"""The first paper's senses: groups of a word's topic vectors."""
