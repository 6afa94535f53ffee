import pytest

from polyseme.text.scripts import in_reading_order


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        ([*"ספר טוב"[::-1]], "ספר טוב"),
        ([*"מאוד טוב"[::-1], *" New York ", *"של"[::-1], *" 3.14 ", *"ספרים"[::-1]], "ספרים 3.14 של New York מאוד טוב"),
        ([*"He wrote ", *"בוט 12 רפס", *" on it."], "He wrote ספר 12 טוב on it."),
        (["م", "لا", "س"], "سلام"),
    ],
)
def test_a_line_is_put_in_its_reading_order(shown, read):
    assert in_reading_order(shown) == read
