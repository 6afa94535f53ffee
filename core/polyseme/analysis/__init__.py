"""One module for each question that a page or an export asks of a model."""
