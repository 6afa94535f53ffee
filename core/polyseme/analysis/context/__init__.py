"""Words in sentences that a reader has typed."""
