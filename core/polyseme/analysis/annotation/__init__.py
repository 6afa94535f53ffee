"""Lines that people answer: which to ask, what was said, and how far the tags can be trusted."""
