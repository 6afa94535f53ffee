"""The model folder: its parts, their arrays, and how they are replaced without risk."""
