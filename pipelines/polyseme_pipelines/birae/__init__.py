"""Training Bi-RAE on text, and adding it to a model."""
