"""A data frame as LaTeX that fits a page: a long table breaks across pages; a wide one wraps, or is cut."""

import re
import unicodedata
from typing import Any, NamedTuple

import pandas as pd
from pandas.api.types import is_bool_dtype, is_float_dtype, is_list_like, is_numeric_dtype

# In characters: a line of the article class at its normal size and in \small, and the room between two columns.
_LINE, _SMALL_LINE, _GAP = 60, 64, 2
_NARROWEST_TEXT, _LONGEST_WORD = 16, 13
_LINES_ON_A_PAGE = 38
_MOST_KEYS = 2
_UNINDENTED = {"tabular": "\\noindent\n", "longtable": ""}

# Where a long word may be broken.
_BREAK = "\u200b"

_SPECIAL = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, the \\ or the rule before would take these for its argument.
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
        _BREAK: r"\allowbreak{}",
    }
)
# One that stands apart from others, as in α or μm, is a symbol, and every engine has those that are listed here.
_LONE_GREEK = re.compile(r"(?<![\u0370-\u03ff\u1f00-\u1fff])[α-ξπρσ-ωΓΔΘΛΞΠΣΦΨΩ](?![\u0370-\u03ff\u1f00-\u1fff])")
_BEYOND_PDFLATEX = re.compile(r"[^\x00-\x7f¡£§©°±·¿À-ÏÑ-Ýß-ïñ-ýÿ–—‘’“”…]")


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    numbers: bool

    @property
    def natural(self) -> int:
        return max(map(_width, [self.heading, *self.cells])) or 1

    @property
    def least(self) -> int:
        longest = max(map(_width, self.cells), default=1)
        heading = max(map(_width, re.split(f"[ {_BREAK}]", _breakable(self.heading))))
        return max(heading + 1, longest if self.numbers else min(longest, _NARROWEST_TEXT))


def to_latex(frame: pd.DataFrame, title: str = "") -> str:
    """LaTeX for `\\input`. A first line names what it needs besides booktabs, if anything; the next has its title.

    Columns named as another, with `_low` and `_high` or `, low`, `, high` and `, spread`, join that one's cells.
    If the frame's `attrs` say `grouped`, a rule stands above each row that has a first cell.
    """
    columns = _columns(frame)
    fits = sum(column.natural + _GAP for column in columns) <= _LINE
    parts = [(columns, [column.natural for column in columns])] if fits else [*map(_shared_out, _cut(columns))]
    lines = sum(
        max(-(-_width(cell) // width) for cell, width in zip(row, widths, strict=True)) or 1
        for part, widths in parts
        for row in zip(*(column.cells for column in part), strict=True)
    )
    kind = "longtable" if lines + 3 * len(parts) > _LINES_ON_A_PAGE else "tabular"
    tables = (_table(*part, kind, frame.attrs.get("grouped", False)) for part in parts)
    text = ("\n\\medskip\\noindent\n" if kind == "tabular" else "\n").join(tables)
    if not fits:
        text = f"\\begingroup\\small\\setlength{{\\tabcolsep}}{{4pt}}\n{_UNINDENTED[kind]}{text}\\endgroup\n"
    needs = ["the package longtable"] if kind == "longtable" else []
    if _BEYOND_PDFLATEX.search(text):
        needs.append("XeLaTeX, with a font that has its letters")
    comments = [f"Needs the package booktabs, and {', and '.join(needs)}." if needs else "", _one_line(title)]
    return "".join(f"% {comment}\n" for comment in comments if comment) + text


def _columns(frame: pd.DataFrame) -> list[_Column]:
    named = [(str(name), column) for name, column in frame.items()]
    numeric = {name: column for name, column in named if is_numeric_dtype(column) and not is_bool_dtype(column)}
    ends: dict[str, dict[str, str]] = {}
    for name in numeric:
        if (end := re.fullmatch(r"(.+)(?:_|, )(low|high|spread)", name)) and end[1] in numeric:
            ends.setdefault(end[1], {})[end[2]] = name
    joined = {name for own in ends.values() for name in own.values()}
    return [
        _Column(_one_line(name), _numbers(column, {end: numeric[n] for end, n in ends.get(name, {}).items()}), True)
        if name in numeric
        else _Column(_one_line(name), [_one_line(cell_text(cell)) for cell in column], False)
        for name, column in named
        if name not in joined
    ]


def _numbers(column: pd.Series, ends: dict[str, pd.Series]) -> list[str]:
    style = ",d"
    if is_float_dtype(column):
        style = "z,.3f" if column.abs().fillna(0).max() < 10 else "z,.1f"

    def written(numbers: pd.Series | None) -> list[str]:
        found = [None] * len(column) if numbers is None else numbers
        return ["" if pd.isna(number) else format(number, style).replace("-", "−") for number in found]

    return [
        value + (f" ±{spread}" if spread else "") + (f" [{low}, {high}]" if low else "")
        for value, spread, low, high in zip(
            *map(written, (column, ends.get("spread"), ends.get("low"), ends.get("high"))), strict=True
        )
    ]


def _cut(columns: list[_Column]) -> list[list[_Column]]:
    """Cuts a table into parts that each fit the page, and start with the columns that tell the rows apart."""
    keys = columns[: 1 if len(set(columns[0].cells)) == len(columns[0].cells) else _MOST_KEYS]
    parts = [list(keys)]
    for column in columns[len(keys) :]:
        if len(parts[-1]) > len(keys) and sum(one.least + _GAP for one in (*parts[-1], column)) > _SMALL_LINE:
            parts.append(list(keys))
        parts[-1].append(column)
    return parts


def _shared_out(columns: list[_Column]) -> tuple[list[_Column], list[int]]:
    """The columns and their widths. The spare room goes to the texts, by how much each lacks."""
    spare = max(_SMALL_LINE - sum(column.least + _GAP for column in columns), 0)
    lacks = [0 if column.numbers else max(column.natural - column.least, 0) for column in columns]
    more = [min(lack, spare * lack // (sum(lacks) or 1)) for lack in lacks]
    return columns, [column.least + extra for column, extra in zip(columns, more, strict=True)]


def _table(columns: list[_Column], widths: list[int], kind: str, grouped: bool) -> str:
    def cell(text: str, column: _Column, width: int, place: str) -> str:
        if _width(text) <= width:
            return _escaped(text)
        side = "raggedleft" if column.numbers else "raggedright"
        box = rf"\parbox[{place}]{{{width / _SMALL_LINE:.2f}\linewidth}}"
        return rf"{box}{{\{side}\strut {_escaped(_breakable(text))}\strut}}"

    def row(cells: tuple[str, ...], place: str = "t") -> str:
        return " & ".join(cell(*each, place) for each in zip(cells, columns, widths, strict=True)) + r" \\"

    sides = "".join("r" if column.numbers else "l" for column in columns)
    head = [r"\toprule", row(tuple(column.heading for column in columns), "b"), r"\midrule"]
    body = list(map(row, zip(*(column.cells for column in columns), strict=True)))
    if grouped:
        rules = [r"\midrule" if first else r"\addlinespace" for first in columns[0].cells[1:]]
        body[1:] = map("\n".join, zip(rules, body[1:], strict=True))
    lines = [*body, r"\bottomrule"] if kind == "tabular" else [r"\endhead", r"\bottomrule", r"\endfoot", *body]
    return "\n".join([rf"\begin{{{kind}}}{{{sides}}}", *head, *lines, rf"\end{{{kind}}}", ""])


def cell_text(cell: Any) -> str:
    """A data frame's cell as text: a list is joined, and a missing value is empty."""
    if is_list_like(cell):
        return ", ".join(map(str, cell))
    return "" if pd.isna(cell) else str(cell)


def _one_line(text: str) -> str:
    return re.sub(rf"[\s\x00-\x1f\x7f{_BREAK}]+", " ", text).strip()


def _breakable(text: str) -> str:
    text = text.replace("_", f"_{_BREAK}")
    return re.sub(rf"[^ {_BREAK}]{{{_LONGEST_WORD},}}", lambda word: _BREAK.join(re.findall(".{1,6}", word[0])), text)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)


def _escaped(text: str) -> str:
    return _LONE_GREEK.sub(_symbol, text.translate(_SPECIAL))


def _symbol(letter: re.Match[str]) -> str:
    name = unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.capitalize() if letter[0].isupper() else name}$"
