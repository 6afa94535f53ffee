"""What people have said about words: entries, their history, and the lines that they name."""
