"""A word's senses: their cards, examples and picture, and what can be looked up."""
