"""From text files to a model folder: a row of stages, each from files to files."""
