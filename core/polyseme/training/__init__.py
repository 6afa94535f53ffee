"""The computations that need the corpus. Using a model imports none of them."""
