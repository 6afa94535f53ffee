"""What all figures for print share: a style, fonts, a legend, and saving. Matplotlib is imported only to draw."""

import io
import re
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from polyseme.senses.sense import Sense
from polyseme_pipelines.export.looks import GREY, INK, colour_of, wrapped
from polyseme_pipelines.export.title import Title

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

# Matplotlib's types, under names that can be imported without it.
Picture: TypeAlias = "Figure"
Pane: TypeAlias = "Axes"
Drawing = Callable[[], Picture]

SUFFIXES = ("svg", "pdf", "png")
# In inches: the width of a page's text, and of one of its two columns.
PAGE, COLUMN = 6.8, 3.8
MARKERS = ("o", "D", "s", "^", "P", "X", "*", "v")
# Matplotlib's code for each of the screen's markers.
MARKER_CODES = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v"}
MARKER_CODES |= {"hexagon": "h", "cross": "P", "x": "X", "star": "*"}

_STYLE = {
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "legend.frameon": False,
    "grid.alpha": 0.25,
    "savefig.dpi": 300,
    # Text stays text, to be searched and edited, and the same figure is the same file.
    "svg.fonttype": "none",
    "svg.hashsalt": "polyseme",
    "pdf.fonttype": 42,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color", "grid.color"), GREY),
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LETTERS_NAMED = 6
# A line's height and a letter's usual width, as shares of the font's size.
_LINE_HEIGHT, _LETTER_WIDTH = 1.25, 0.55
# Matplotlib's settings belong to the process, and the dashboard's visitors are its threads.
_drawing = threading.Lock()


def new_figure(width: float, height: float, count: int = 1, most_columns: int = 2) -> tuple[Picture, Any]:
    """A figure with `count` panels of this size in inches, and a list of them."""
    from matplotlib.figure import Figure

    columns = min(count, most_columns)
    rows = -(-count // columns)
    figure = Figure((columns * width, rows * height), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def key(label: str, colour: str, marker: str = "o", **look: Any) -> "Artist":
    """An entry for a legend."""
    from matplotlib.lines import Line2D

    return Line2D([], [], label=wrapped(label), color=colour, marker=marker, linestyle="", **look)


def sense_keys(senses: Sequence[Sense], marker: str = "o", start: str = "") -> list["Artist"]:
    return [
        key(f"{start}{sense.label}{' (weak)' if sense.weak else ''}", colour_of(number), marker)
        for number, sense in enumerate(senses)
    ]


def legend_below(figure: Picture, keys: Sequence["Artist"], columns: int = 3) -> None:
    figure.legend(handles=keys, loc="outside lower center", ncols=columns)


def note_above(figure: Picture, text: str, size: float = 7.5, **look: Any) -> None:
    """Adds a wrapped note above the figure and any earlier note. The foot of the picture is the legend's."""
    from matplotlib.transforms import offset_copy

    heights = [_LINE_HEIGHT * float(one.get_fontsize()) * (one.get_text().count("\n") + 1) for one in figure.texts]
    place = offset_copy(figure.transFigure, figure, y=sum(heights) + 3 * (len(heights) + 1), units="points")
    width = int(figure.get_figwidth() * 72 / (_LETTER_WIDTH * size))
    figure.text(0, 1, wrapped(text, width), size=size, va="bottom", transform=place, **look)


def count_ticks(axis: "Axis", ticks: Sequence[int] | None = None) -> None:
    """Labels the axis with plain numbers, since a logarithmic one's own labels need mathematical text."""
    if ticks is not None:
        axis.set_ticks(ticks)
    axis.set_major_formatter("{x:,.10g}")
    axis.set_minor_formatter("")


def to_bytes(draw: Drawing, suffix: str, title: Title | None = None) -> bytes:
    """The content of a file with one of `SUFFIXES`. A user's own settings for Matplotlib have no say."""
    return _save(draw, suffix, title, bbox_inches="tight", metadata=_UNDATED.get(suffix))


def to_inline_svg(draw: Drawing) -> str:
    """An `<svg>` element for a page, which must describe it. Its text takes the page's colour."""
    svg = _save(draw, "svg", transparent=True, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))).decode()
    svg = re.sub(r'<g id="\w+"', "<g", svg[svg.index("<svg") :]).replace("<svg", '<svg aria-hidden="true"', 1)
    return re.sub(r"<[^>]*>", lambda tag: tag[0].replace(INK, "currentColor"), svg)


def _save(draw: Drawing, suffix: str, title: Title | None = None, **options: Any) -> bytes:
    from matplotlib import rcParams, style
    from matplotlib.text import Text

    with _drawing, style.context(_STYLE, after_reset=True), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure, file = draw(), io.BytesIO()
        texts = [str(title or ""), *(text.get_text() for text in figure.findobj(Text))]
        families, lacking = _families_for("".join(texts))
        if families:
            rcParams["font.family"] = ["sans-serif", *families]
            figure = draw()
        if title:
            if title.notes:
                note_above(figure, " · ".join(title.notes), alpha=0.75)
            note_above(figure, title.heading, 11.5)
        # An SVG's letters come from its reader's fonts.
        if lacking and suffix != "svg":
            codes = " ".join(f"U+{ord(letter):04X}" for letter in lacking[:_LETTERS_NAMED])
            codes += " …" if len(lacking) > _LETTERS_NAMED else ""
            note = f"No installed font has {codes}. Install one, such as Noto Sans for that script, or save as SVG."
            note_above(figure, note, color="#b3261e")
            warnings.warn(note, stacklevel=3)
        figure.savefig(file, format=suffix, **options)
    return _NOT_IN_XML.sub("\ufffd", file.getvalue().decode()).encode() if suffix == "svg" else file.getvalue()


def _families_for(text: str) -> tuple[tuple[str, ...], str]:
    """The further font families that the text needs, and the letters that no font has. Matplotlib seeks none itself."""
    from matplotlib.font_manager import findfont, get_font

    usual = get_font(findfont("DejaVu Sans"))
    lacking = {letter for letter in set(text) if letter.isprintable() and not usual.get_char_index(ord(letter))}
    return _search_fonts(frozenset(lacking)) if lacking else ((), "")


@lru_cache(32)
def _search_fonts(letters: frozenset[str]) -> tuple[tuple[str, ...], str]:
    from matplotlib.font_manager import fontManager
    from matplotlib.ft2font import FT2Font

    families, lacking = [], set(letters)
    for file in _installed_fonts():
        # Some fonts are damaged, or hold only pictures.
        with suppress(OSError, RuntimeError):
            font = FT2Font(file)
            found = {letter for letter in lacking if font.get_char_index(ord(letter))}
            # A font of last resort has a box for every letter.
            if found and "lastresort" not in font.family_name.lower().replace(" ", ""):
                fontManager.addfont(file)
                families.append(font.family_name)
                lacking -= found
        if not lacking:
            break
    return tuple(families), "".join(sorted(lacking))


def _installed_fonts() -> list[str]:
    """The fonts' files, sans-serif first. Matplotlib's own list lacks any font installed since its first run."""
    from matplotlib.font_manager import findSystemFonts

    return sorted(findSystemFonts(), key=lambda file: ("sans" not in Path(file).name.lower(), file))
