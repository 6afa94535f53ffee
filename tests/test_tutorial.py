import re
from pathlib import Path

from polyseme.analysis.change import changes
from polyseme.storage.cache import CACHE_VARIABLE


def test_the_tutorials_ten_lines_run(example_folder, monkeypatch, tmp_path):
    tutorial = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL)
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr(changes, "MOST_WORDS", 150)
    exec(code.replace('"sotu"', repr(str(example_folder))), names := {})
    assert len(list(filter(None, code.splitlines()))) <= 10
    shares = names["shares"].pivot(index="group", columns="sense", values="share")
    assert (shares.iloc[-1] - shares.iloc[0]).max() > 0.3
    assert names["changed"]["false_discovery_rate"].iloc[0] <= 0.05 and len(names["parties"])
