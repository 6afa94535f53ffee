"""The Word page: cards, forms, corrections and the picture of the uses."""
