import pandas as pd
import pytest

from polyseme.corpus.metadata import typed


@pytest.mark.parametrize(
    ("texts", "dtype"),
    [
        (["1990", "-3", "0"], "int64"),
        (["1990", None], "Int64"),
        (["1", "2.5", None], "float64"),
        (["007", "8"], "str"),
        (["1e5", "nan"], "str"),
        (["9" * 19], "str"),
        (["٣"], "str"),
        ([None], "str"),
    ],
)
def test_a_files_column_holds_numbers_only_if_nothing_is_lost(texts, dtype):
    column = typed(pd.Series(texts))
    assert column.dtype == dtype
    assert column.isna().tolist() == [text is None for text in texts]
