"""The URL is the only state of a view. Each control here shows one parameter, and a change makes one history entry.

A control takes its label, its parameter's name, and its default, which is left out of the URL. Other keywords go to
Streamlit's widget, but for `resets`: the parameters that a change makes meaningless, such as a list's page.

Streamlit's own `bind="query-params"`, `st.page_link` and `st.switch_page` each rewrite the history, and are never used.
"""

import hashlib
import json
import math
import threading
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

T = TypeVar("T")
Value = str | int | Sequence[str] | None

_ASSUMED, _DRAWN, _QUERIES = "assumed-parameters", "drawn-controls", "queries-of-this-view"
# The characters of pasted texts kept for all visitors together. Those that were asked for longest ago go first.
_MOST_CHARACTERS = 10_000_000

_texts: dict[str, str] = {}
_lock = threading.Lock()


def begin() -> None:
    """Starts each run: forgets the last run's open tabs, and notes whether the visitor has left the view."""
    st.session_state[_ASSUMED] = {}
    if _has_left(queries := st.session_state.get(_QUERIES, set())):
        queries.clear()
        st.session_state[_QUERIES] = {_query()}


def get(name: str) -> str:
    return st.query_params.get(name, "").strip()


def change(changes: Mapping[str, Value]) -> None:
    """Changes this page's parameters, from a callback. None removes a parameter."""
    replace(changed(changes))


def changed(changes: Mapping[str, Value]) -> dict[str, Any]:
    """The parameters that `change` would leave."""
    present = {name: st.query_params.get_all(name) for name in st.query_params}
    parameters = {**st.session_state.get(_ASSUMED, {}), **present, **changes}
    return {name: value for name, value in parameters.items() if value is not None}


def with_changes(changes: Mapping[str, Value]) -> str:
    """A link to this page, as `change` would leave it."""
    page = urlsplit(st.context.url or "").path.rpartition("/")[2]
    return f"./{page}?{urlencode(changed(changes), doseq=True)}"


def replace(parameters: Mapping[str, Any]) -> None:
    """Replaces all the URL's parameters in one write, which makes one history entry."""
    st.query_params.from_dict({name: value for name, value in parameters.items() if value is not None})
    st.session_state[_QUERIES].add(_query())


def go(address: str) -> None:
    """Opens a `page_url`, as a click on a link would. Where a link can serve, use a link."""
    literal = json.dumps(address).replace("<", "\\u003c")
    st.html(f"<script>polysemeOpen({literal})</script>", unsafe_allow_javascript=True)
    st.stop()


def text(label: str, name: str, default: str = "", *, area: bool = False, **options: Any) -> str:
    value = st.query_params.get(name, default)[: options.get("max_chars")]
    # When another control changes the default, the field is refilled and not replaced: someone may be typing in it.
    key, queries = st.session_state.get(f"field-{name}", (None, None))
    if refilled := queries is st.session_state[_QUERIES] and st.session_state.get(key, value) != value:
        st.session_state[key] = value
    tied = _tied(name, value, default, str, options)
    st.session_state[f"field-{name}"] = tied["key"], st.session_state[_QUERIES]
    (st.text_area if area else st.text_input)(label, "" if refilled else value, **tied)
    return value


def toggle(label: str, name: str, default: bool = False, **options: Any) -> bool:
    value = _read(name, default, lambda given: {"true": True, "false": False}[given.lower()], label)
    st.toggle(label, value, **_tied(name, value, default, json.dumps, options))
    return value


def number(label: str, name: str, least: int, most: int, default: T, **options: Any) -> int | T:
    """Shows a field for a whole number. With None for a default, it can be left empty."""
    value = _read(name, default, lambda given: _whole(given, least, most), label)
    tied = _tied(name, value, default, str, options)
    if default is None:
        # Only a field that starts empty can be emptied.
        st.session_state[tied["key"]] = value
    st.number_input(label, least, most, None if default is None else value, **tied)
    return value


def choice(
    label: str, name: str, offered: Collection[T], default: T, widget: Callable[..., Any] = st.selectbox, **options: Any
) -> T:
    """Asks for one option. `widget` may also be `st.radio`, `st.select_slider`, `st.pills` or `st.segmented_control`.

    `offered` may map the options to their labels. The URL holds `str(option)`. With None for a default, a menu can be
    emptied.
    """
    spellings, format_func = {str(option): option for option in offered}, _labeller(offered)
    value = _read(name, default, spellings.__getitem__, label)
    tied = _tied(name, value, default, str, options, [*spellings, *map(format_func, offered)])
    if widget == st.select_slider:
        tied["value"] = value
    elif widget not in (st.selectbox, st.radio):
        tied |= {"default": value, "required": default is not None}
    elif default is None:
        tied["index"], st.session_state[tied["key"]] = None, value
    else:
        tied["index"] = list(offered).index(value)
    widget(label, list(offered), format_func=format_func, **tied)
    return value


def choices(
    label: str,
    name: str,
    offered: Collection[T],
    default: Sequence[T] = (),
    widget: Callable[..., Any] = st.multiselect,
    **options: Any,
) -> list[T]:
    """Asks for several options. `widget` may also be `st.pills`. With `accept_new_options`, any text is an option."""
    spellings: dict[str, Any] = {str(option): option for option in offered}
    value, format_func = list(default), _labeller(offered)
    if name in st.query_params:
        given = list(filter(None, st.query_params.get_all(name)))
        if options.get("accept_new_options"):
            spellings = {one: one for one in given} | spellings
        elif not set(given) <= set(spellings):
            st.warning(f"The link's “{label}” names something that is not offered here, which is left out.")
        value = list(dict.fromkeys(spellings[one] for one in given if one in spellings))
    value = value[: options.get("max_selections")]
    labels = [format_func(option) for option in offered]
    tied = _tied(name, value, list(default), lambda chosen: list(map(str, chosen)) or "", options, labels)
    if widget != st.multiselect:
        tied["selection_mode"] = "multi"
    widget(label, list(dict.fromkeys([*offered, *value])), default=value, format_func=format_func, **tied)
    return value


def tabs(name: str, titles: Mapping[str, str], default: str | None = None, **options: Any) -> tuple[str, Any]:
    """The key of the open tab, and its container: the others are never drawn.

    A `default` that the page chose by other parameters stays open when those change.
    """
    keys = {title: key for key, title in titles.items()}
    first = next(iter(titles))
    value = _read(name, default or first, {key: key for key in titles}.__getitem__, name)
    if default and value != first:
        st.session_state[_ASSUMED][name] = value
    tied = _tied(name, titles[value], None, keys.__getitem__, options, list(keys))
    return value, st.tabs(list(keys), default=titles[value], **tied)[list(titles).index(value)]


def pages(total: int, size: int, **options: Any) -> slice:
    """The open page's part of a list. A page beyond the last is the last. Turning it scrolls to the top of the list."""
    count = math.ceil(total / size)
    page = min(_read("page", 1, lambda given: _whole(given, 1, 10**9), "page"), count)
    st.pagination(count, default=page, **_tied("page", page, 1, str, options, [str(count)]))
    return slice((page - 1) * size, page * size)


def page_asked(name: str = "page") -> int:
    """The page that the URL asks for, from 1, before it is known how many there are."""
    try:
        return _whole(get(name), 1, 10**9)
    except ValueError:
        return 1


def showing(name: str, value: Any, record: Callable[[Any], None], labels: Sequence[str] = ()) -> dict[str, Any]:
    """`key` and `on_change` for any widget that starts on `value`; `record` writes a new value into the URL.

    A widget that holds anything else, or whose options had other `labels`, gives way to a new one.
    """
    drawn = st.session_state.setdefault(_DRAWN, {})
    generation, last_value = drawn.get(name, (0, value))
    stem = f"url-{name}-{zlib.crc32(ascii(labels).encode()):x}"
    # The server forgets a widget with its page, but after two quick steps the browser may still hold it.
    generation += st.session_state.get(f"{stem}-{generation}", last_value) != value
    drawn[name], key = (generation, value), f"{stem}-{generation}"
    return {"key": key, "on_change": recording(key, record)}


def recording(key: str, record: Callable[[Any], None]) -> Callable[[], None]:
    """A callback that hands `record` the state of the widget with this key, when a visitor has changed it."""
    queries = st.session_state[_QUERIES]

    def callback() -> None:
        # Back, Forward and links also send the widgets' states, which belong to the view that was left.
        if not _has_left(queries):
            record(st.session_state[key])

    return callback


def keep_text(text: str) -> str:
    """Keeps a pasted text that is too long for a URL, and returns a key by which a reload or another tab finds it."""
    key = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]
    with _lock:
        _texts.pop(key, None)
        _texts[key] = text
        while sum(map(len, _texts.values())) > max(_MOST_CHARACTERS, len(text)):
            del _texts[next(iter(_texts))]
    return key


def recall_text(key: str) -> str | None:
    """The text that has this key. None once the server has been restarted, or has needed the room."""
    if (text := _texts.get(key)) is not None:
        keep_text(text)
    return text


def _has_left(queries: set[str]) -> bool:
    """Whether Back, Forward or a link has led away from the view whose own controls made these `queries`.

    Streamlit's flag alone would not do: it is dropped when another request, such as the search box's, follows at once.
    """
    run = get_script_run_ctx()
    return bool(run and run.is_history_navigation) or _query() not in queries


def _query() -> str:
    """The URL's query, without the map's zoom, which the browser changes within a view."""
    return urlencode({name: st.query_params.get_all(name) for name in sorted(st.query_params) if name != "zoom"}, True)


def _labeller(offered: Collection[Any]) -> Callable[[Any], str]:
    labels = offered if isinstance(offered, Mapping) else {}
    return lambda option: labels.get(option, str(option))


def _read(name: str, default: Any, parse: Callable[[str], Any], label: str) -> Any:
    try:
        return parse(get(name)) if get(name) else default
    except (ValueError, KeyError):
        st.warning(f"The link's “{label}” is not one that is offered here, so the usual one is shown.")
        return default


def _whole(given: str, least: int, most: int) -> int:
    if not least <= (value := int(given)) <= most:
        raise ValueError(given)
    return value


def _tied(
    name: str,
    value: Any,
    default: Any,
    write: Callable[[Any], Value],
    options: dict[str, Any],
    labels: Sequence[str] = (),
) -> dict[str, Any]:
    resets = dict.fromkeys(options.pop("resets", ()))

    def record(new: Any) -> None:
        change({name: None if new in (None, default) else write(new), **resets})

    return options | showing(name, value, record, labels)
