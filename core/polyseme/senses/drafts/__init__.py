"""The senses that a model drafts for a word, found in its corpus or saved by its build."""
