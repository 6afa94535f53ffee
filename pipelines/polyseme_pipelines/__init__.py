"""Long jobs, from files to files, and the command line."""
