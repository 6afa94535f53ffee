import sys
from types import SimpleNamespace

import pytest

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.running import progress
from polyseme_pipelines.running.progress import Remark, attempt, from_json, to_json


def test_what_is_said_is_printed_with_flags_and_heard_as_data(monkeypatch, capsys):
    heard = []
    monkeypatch.setattr(progress, "listeners", [heard.append])
    progress.warn("Name it with ", Setting("text_column", "a\nb"), ".")
    with progress.progress("Counting", 4) as update:
        update(1)
        update(2)
    assert capsys.readouterr().err.startswith("Warning: Name it with --text-column a\nb.\nCounting: started\n")
    assert [step.share for step in heard[1:]] == [0, 0.25, 0.5]
    assert [from_json(to_json(event)) for event in heard] == heard
    assert from_json(to_json(heard[0])).message[1].name == "text_column"


@pytest.mark.parametrize(
    ("error", "message"),
    [(PolysemeError("See ", Setting("dim")), ("See ", Setting("dim"))), (OSError(28, "Full", "x"), ("x: Full.",))],
)
def test_a_failure_becomes_an_event(error, message):
    def fail():
        raise error

    heard = []
    assert attempt(fail, heard.append) == 1
    assert heard == [Remark("error", message)]


def test_a_notebook_gets_one_line_for_each_step(monkeypatch, capsys):
    lines = []

    def display(drawn, **_):
        lines.append(dict(drawn))
        return SimpleNamespace(update=lambda again, **_: lines[-1].update(again))

    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=display))
    monkeypatch.setattr(progress._console, "is_jupyter", True)
    with progress.progress("<b>Counting"):
        progress.say("Hello")
    (line,) = lines
    assert line["text/html"].startswith('<progress value="1.000"></progress> &lt;b&gt;Counting: done in')
    assert capsys.readouterr() == ("Hello\n", "")
