"""When two values of a column are the same category."""

import unicodedata


def category_key(text: str) -> str:
    """A key under which "News", "NEWS" and "news." are one, since categories are typed by hand."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()).rstrip(". ")
