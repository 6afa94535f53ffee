"""Reading uses with a BERT-like model from the Hugging Face hub, or from a folder."""
