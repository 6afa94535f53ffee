"""The model as this visitor sees it.

Loaded models and alignments are shared between visitors and never changed. The URL says which a visitor has chosen.
Their session holds only what a URL cannot: their name, and changes that may not be saved.
"""

import gc
import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast
from urllib.parse import unquote

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from polyseme.alignment.anchoring import Anchoring
from polyseme.analysis.overview import identity, overview
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.entries.entry import MAX_NAME_LENGTH
from polyseme.senses.entries.steps import now
from polyseme.senses.sense import By
from polyseme_dashboard import access, url
from polyseme_pipelines.jobs.models import last_saved

P = ParamSpec("P")
T = TypeVar("T")

ANNOTATOR = "polyseme-annotator"
_MODEL, _ALIGNMENT, _BY, _NO_NAMES = "model", "alignment", "by", "no-names"
_KEEPING_CHOICES = ("anchors", "compare")
_MOST_OPEN = 4
# The `keys` for a cached result that depends on people's entries.
WITH_ENTRIES = {Contents: lambda view: repr((identity(view), view.book.revision))}

# By folder and time of saving.
_open: dict[tuple[Path, int], Contents] = {}
_opening = threading.RLock()


@dataclass
class _Visit:
    """The choices that this run's URL makes. `parameters` are those that every link must carry."""

    name: str
    folder: Path
    parameters: dict[str, str] = field(default_factory=dict)
    anchoring: Anchoring | None = None
    by: By | None = None
    view: Contents | None = None


def arrive() -> list[str]:
    """Starts each run: takes up what the URL asks for, and returns a message for whatever could not be."""
    arrival()
    problems, offered = [], access.offered_models()
    name, served = url.get(_MODEL), next(iter(offered))
    if name and name not in offered and not (name := access.new_name_of(name)):
        problems.append("The link names a model that is not here, so another is shown.")
    name = name if name in offered else served
    visit = st.session_state["visit"] = _Visit(name, offered[name], {} if name == served else {_MODEL: name})
    if by := url.get(_BY):
        # A model that does not open is reported by the page, after the switcher has been drawn.
        with suppress(PolysemeError):
            if by not in (kinds := _loaded().kinds):
                problems.append(f"The link asks for a kind of sense that this model lacks; these are by {kinds[0]}.")
            elif by != kinds[0]:
                visit.by, visit.parameters[_BY] = cast(By, by), by
    # Whoever has left out names in one ranking wants them left out on coming back.
    if url.get(_NO_NAMES) == "true":
        visit.parameters[_NO_NAMES] = "true"
    if described := url.get(_ALIGNMENT):
        try:
            if overview(realigned(anchoring := _parse(described))).realigned:
                visit.anchoring, visit.parameters[_ALIGNMENT], visit.view = anchoring, described, None
        except PolysemeError as error:
            problems.append(f"{error} The saved alignment is shown.")
    return problems


def model() -> Contents:
    """The chosen model, under this visitor's alignment, kind of sense and entries."""
    visit = _visit()
    if visit.view is None:
        visit.view = realigned(visit.anchoring) if visit.anchoring else saved_model()
    return visit.view


def saved_model() -> Contents:
    """The chosen model under its saved alignment, with this visitor's entries."""
    return _with_entries(_loaded())


def realigned(anchoring: Anchoring) -> Contents:
    """The chosen model under any alignment, which is computed once for all visitors."""
    loaded = _loaded()
    return _with_entries(_align((loaded.folder, last_saved(loaded.folder), repr(anchoring)), loaded, anchoring))


def cached(
    entries: int, spinner: str = "", keys: Mapping[Any, Callable[[Any], Hashable]] | None = None
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """A decorator that keeps a function's latest results for all visitors, who must not change them.

    Models count as the same argument if only their entries differ, unless `keys` has `WITH_ENTRIES`. `keys` says what
    stands for arguments of each type.
    """
    hash_funcs: dict[Any, Any] = {Contents: lambda view: repr(identity(view)), **(keys or {})}
    return st.cache_resource(max_entries=entries, show_spinner=spinner or False, hash_funcs=hash_funcs)


def model_name() -> str:
    return _visit().name


def url_parameters() -> dict[str, str]:
    """What every link must carry to show this visitor's model, alignment and kind of sense."""
    return _visit().parameters


def choices_left(page: str | None = None) -> dict[str, dict[str, list[str]]]:
    """For each page that keeps its choices, the parameters that it last had with this model. `page` is open now."""
    left = _kept("choices").setdefault(_visit().folder, {})
    if page in _KEEPING_CHOICES:
        carried = (_MODEL, _ALIGNMENT, _BY, _NO_NAMES)
        left[page] = {name: st.query_params.get_all(name) for name in st.query_params if name not in carried}
    return left


def uses_own_alignment() -> bool:
    return _visit().anchoring is not None


def use_alignment(anchoring: Anchoring | None) -> None:
    """Applies an alignment for this visitor, on every page. None returns to the saved alignment."""
    own = anchoring and overview(realigned(anchoring)).realigned
    url.change({_ALIGNMENT: _describe(anchoring) if anchoring and own else None})
    arrive()


def use_model(folder: Path, **kept: list[str]) -> None:
    """Switches to one of `access.offered_models()`, and leaves behind all parameters but those to be `kept`."""
    name = access.name_of(folder)
    url.replace({_MODEL: None if name == next(iter(access.offered_models())) else name, **kept})
    arrive()


def close_models() -> None:
    """Lets go of every model's files. Cached results hold on to them too.

    macOS allows few open files, and Windows can neither move nor delete one that is mapped.
    """
    _visit().view = None
    st.session_state.pop("visitor-entries", None)
    with _opening:
        _open.clear()
        st.cache_resource.clear()
    gc.collect()


def changes_are_saved() -> bool:
    return access.can_write() and not model().is_demo


def model_to_change() -> Contents:
    """The model to edit. Its store is the real one if `changes_are_saved`, and otherwise a copy for this visit."""
    if not last_saved(_visit().folder):
        raise PolysemeError(f"The model {model_name()} has been deleted or moved, so nothing was saved.")
    if not changes_are_saved() and (folder := _visit().folder) not in _kept("stores"):
        _kept("stores")[folder] = _loaded().store.copy()
    _visit().view = None
    changing, _visit().view = model(), None
    return changing


def model_of_everyone() -> Contents:
    """The chosen model without the changes that last only for this visit."""
    return _loaded().current()


def annotator() -> str:
    """The visitor's name. A cookie keeps it, since a URL that had it would sign a colleague's answers with it."""
    return st.session_state.setdefault(ANNOTATOR, remembered_annotator())


def arrival() -> str:
    """When this visit began, written as an answer's time is."""
    return st.session_state.setdefault("visitor-arrival", now())


def remembered_annotator() -> str:
    """The name that the cookie had when this visit began."""
    return " ".join(unquote(str(st.context.cookies.get(ANNOTATOR, ""))).split())[:MAX_NAME_LENGTH].strip()


def _visit() -> _Visit:
    """The visit, following its model if another tab has renamed it. Callbacks and fragments run without `arrive`."""
    visit = st.session_state["visit"]
    if (folder := access.followed(visit.folder)) != visit.folder:
        visit.name, visit.folder, visit.view = access.name_of(folder), folder, None
        visit.parameters[_MODEL] = visit.name
    return visit


def _kept(kind: str) -> dict[Any, Any]:
    return st.session_state.setdefault(f"visitor-{kind}", {})


def _loaded() -> Contents:
    folder = _visit().folder
    key = folder, last_saved(folder)
    if not key[1] and (run := get_script_run_ctx()) and run.fragment_ids_this_run:
        # Only the whole page can say that its model is gone.
        st.rerun()
    if (loaded := _open.get(key)) is None:
        with _opening:
            if key not in _open:
                if len(_open) >= _MOST_OPEN:
                    close_models()
                _open[key] = Contents.open(folder)
            loaded = _open[key]
    return loaded


def _with_entries(shared: Contents) -> Contents:
    """Lays this visitor's entries over a shared model. The result is kept between runs, with its described senses."""
    shared = shared.using(_visit().by)
    store = _kept("stores").get(_visit().folder, shared.store)
    source, view = st.session_state.get("visitor-entries", (None, shared))
    if source is not shared or view.store is not store:
        view = shared if store is shared.store else shared.with_store(store)
    st.session_state["visitor-entries"] = shared, (view := view.current())
    return view


def _describe(anchoring: Anchoring) -> str:
    """Writes an alignment for the URL, such as `paper.500.centred.0`. A pasted list is given by its key."""
    described = f"{anchoring.strategy}.{anchoring.count}.{'centred' if anchoring.centre else 'raw'}.{anchoring.seed}"
    return described + (f".{url.keep_text(' '.join(anchoring.words))}" if anchoring.words else "")


def _parse(described: str) -> Anchoring:
    try:
        strategy, count, centre, seed, *key = described[:100].split(".", 4)
        settings = int(count), {"centred": True, "raw": False}[centre], int(seed)
    except (ValueError, KeyError) as error:
        raise PolysemeError("The link's alignment makes no sense.") from error
    if (words := url.recall_text(*key) if key else "") is None:
        raise PolysemeError("The link was made with a pasted list of anchors, which is no longer on this server.")
    return Anchoring(cast(Any, strategy), *settings, tuple(words.split()))


@cached(12, "Aligning the spaces…")
def _align(key: Hashable, _model: Contents, _anchoring: Anchoring) -> Contents:
    return _model.realigned(_anchoring)
