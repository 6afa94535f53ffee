"""Names senses from a dictionary. It changes no sense and no tag, so a model finds the same ones with none."""
