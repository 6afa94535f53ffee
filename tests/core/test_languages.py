import pytest

from polyseme.errors import PolysemeError
from polyseme.settings import language_code
from polyseme_pipelines.build.request import Request

CODES = {"en": "en", " EN": "en", "eng": "en", "en-GB": "en", "deu": "de", "ger": "de", "pt_BR": "pt", "grc": "grc"}


@pytest.mark.parametrize("typed", CODES)
def test_a_build_takes_a_language_by_any_of_its_codes(typed):
    assert Request.of([], "model", {"language": typed}).training["language"] == CODES[typed]


def test_a_name_is_refused():
    with pytest.raises(PolysemeError, match="not 'English'"):
        language_code("English")
