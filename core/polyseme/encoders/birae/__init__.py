"""Bi-RAE (Bouraoui, Jamoussi and Ben Hamadou): a word's vector from recursive auto-encoders over its contexts."""
