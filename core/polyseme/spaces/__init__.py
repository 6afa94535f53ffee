"""The topic model, the global space and the topic spaces."""
