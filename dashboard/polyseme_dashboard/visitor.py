"""The model as this visitor sees it.

Loaded models and alignments are shared between visitors and never changed. What a visitor has chosen (a model, an
alignment, names) lives in their session, and the first two in the URL as well.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import streamlit as st

from polyseme.alignment.aligning import UnifiedSpace
from polyseme.alignment.anchoring import Anchoring, Strategy
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme.senses.corrections import Corrections
from polyseme.storage.folder import MANIFEST
from polyseme_dashboard import access

_MODEL, _ALIGNMENT = "model", "alignment"


@dataclass
class _Choices:
    folder: Path
    anchoring: Anchoring | None = None
    view: Model | None = None


def model() -> Model:
    """The chosen model, under this visitor's alignment and names."""
    return _choices().view or _refresh()


def saved_model() -> Model:
    """The chosen model under its saved alignment, with this visitor's names."""
    return model().saved


def realigned(anchoring: Anchoring) -> Model:
    """The chosen model under any alignment, which is computed once for all visitors."""
    saved = saved_model()
    if anchoring == saved.space.anchoring:
        return saved
    return replace(saved, space=_align((cache_key(saved), repr(anchoring)), saved, anchoring))


def cache_key(view: Model) -> Hashable:
    """Stands for a model and its alignment in a cached function. It leaves out names, which are the visitor's own."""
    return str(view.folder), view.trained.id, repr(view.saved.made_from), repr(view.space.anchoring)


def uses_own_alignment() -> bool:
    return model().space is not model().derived.space


def use_alignment(anchoring: Anchoring | None) -> None:
    """For this visitor, on every page. None returns to the saved alignment."""
    if anchoring:
        realigned(anchoring)
    _choices().anchoring = anchoring
    _refresh()


def use_model(folder: Path) -> None:
    """Switches to one of `access.offered_models()`, under its saved alignment."""
    st.session_state["visitor"] = _Choices(folder.resolve())
    st.query_params.from_dict({})
    _write_url()


def model_name() -> str:
    return next((name for name, folder in access.offered_models().items() if folder == _choices().folder), "")


def names_are_saved() -> bool:
    return access.can_write() and not model().is_demo


def change_names(change: Callable[[Corrections], Corrections]) -> None:
    """In the model's folder if `names_are_saved`, and otherwise for this visit."""
    view = _refresh()
    if names_are_saved():
        try:
            Corrections.change(view.folder, view.trained.id, change)
        except OSError as error:
            raise PolysemeError(f"The change could not be saved in {view.folder}: {error.strerror}.") from error
    else:
        _own_names()[view.folder, view.trained.id] = change(view.corrections)
    _refresh()


def url_parameters() -> dict[str, str]:
    """What every link must carry to show this visitor's model and alignment."""
    return st.session_state.get("visitor-url", {})


def arrive() -> list[str]:
    """Starts each run: takes up what the URL asks for, and returns a message for whatever could not be."""
    problems, offered = [], access.offered_models()
    name, described = st.query_params.get(_MODEL), st.query_params.get(_ALIGNMENT)
    if name is not None and name not in offered:
        problems.append("The link names a model that is not here, so another is shown.")
    wanted = offered.get(name or "", _choices().folder)
    if wanted != _choices().folder or wanted not in offered.values():
        st.session_state["visitor"] = _Choices(wanted if wanted in offered.values() else next(iter(offered.values())))
    choices = _choices()
    choices.view = None
    try:
        if described is not None and not (choices.anchoring and described == _describe(choices.anchoring)):
            choices.anchoring = _parse(described)
        _refresh()
    except PolysemeError as error:
        if choices.anchoring or described is not None:
            problems.append(f"{error} The saved alignment is shown.")
        choices.anchoring = None
        _write_url()
    return problems


def _choices() -> _Choices:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = _Choices(next(iter(access.offered_models().values())))
    return st.session_state["visitor"]


def _own_names() -> dict[tuple[Path, str], Corrections]:
    return st.session_state.setdefault("visitor-names", {})


def _refresh() -> Model:
    choices = _choices()
    manifest = choices.folder / MANIFEST
    loaded = _load(choices.folder, manifest.stat().st_mtime_ns if manifest.exists() else 0)
    names = _own_names().get((loaded.folder, loaded.trained.id)) or Corrections.read(loaded.folder, loaded.trained.id)
    choices.view = loaded.corrected(names)
    if choices.anchoring == loaded.space.anchoring:
        choices.anchoring = None
    if choices.anchoring:
        choices.view = realigned(choices.anchoring)
    _write_url()
    return choices.view


def _write_url() -> None:
    anchoring, name, parameters = _choices().anchoring, model_name(), {}
    if name != next(iter(access.offered_models())):
        parameters[_MODEL] = name
    if anchoring:
        parameters[_ALIGNMENT] = _describe(anchoring)
    st.session_state["visitor-url"] = parameters
    for key in (_MODEL, _ALIGNMENT):
        if key not in parameters:
            st.query_params.pop(key, None)
        elif st.query_params.get(key) != parameters[key]:
            st.query_params[key] = parameters[key]


def _describe(anchoring: Anchoring) -> str:
    """Such as `paper.500.centred.0`. A pasted list is too long for a URL, so only its strategy is named."""
    return f"{anchoring.strategy}.{anchoring.count}.{'centred' if anchoring.centre else 'raw'}.{anchoring.seed}"


def _parse(description: str) -> Anchoring:
    try:
        strategy, count, centre, seed = description[:100].split(".")
        settings = int(count), {"centred": True, "raw": False}[centre], int(seed)
    except (ValueError, KeyError) as error:
        raise PolysemeError("The link's alignment makes no sense.") from error
    if strategy == "list":
        raise PolysemeError("The link was made with a pasted list of anchors, which a link cannot carry.")
    return Anchoring(cast(Strategy, strategy), *settings)


@st.cache_resource(max_entries=4, show_spinner="Opening the model…")
def _load(folder: Path, modified: int) -> Model:
    return Model.open(folder)


@st.cache_resource(max_entries=16, show_spinner="Aligning the spaces…")
def _align(key: Hashable, _model: Model, _anchoring: Anchoring) -> UnifiedSpace:
    return _model.realigned(_anchoring).space
