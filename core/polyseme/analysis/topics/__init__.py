"""Topics, and words as each topic sees them."""
