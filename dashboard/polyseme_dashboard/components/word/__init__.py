"""The Word page: cards, search, sections and the picture of the uses."""
