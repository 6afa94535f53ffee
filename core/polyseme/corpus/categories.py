"""When two values of a column are the same category."""

import unicodedata


def category_key(text: str) -> str:
    """Categories are typed by hand, so "News", "NEWS" and "news." are one."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()).rstrip(". ")
