"""A small drawing surface that writes SVG, for a file of its own or inside a page. Text stays text."""

import html
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

# After Okabe and Ito, and Tol: colour-blind readers can tell these apart, and they show on white and on black.
PALETTE = ("#2a86c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#999933", "#8877dd")
GREY = "#8a9099"
FONT_SIZE = 13

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(text: str) -> str:
    """For HTML and XML, between tags or in a quoted attribute."""
    return html.escape(_NOT_IN_XML.sub("\ufffd", text))


def colour_of(number: int) -> str:
    """A sense has the colour of its place in `model.senses(word)`, here as in the dashboard."""
    return PALETTE[number % len(PALETTE)]


def text_width(text: str) -> float:
    """An estimate, since the reader's font is not known."""
    return FONT_SIZE * sum(
        1 if unicodedata.east_asian_width(letter) in "WF" else 0.7 if letter.isupper() else 0.53 for letter in text
    )


def fitted(text: str, width: float) -> str:
    if text_width(text) <= width:
        return text
    kept = max(size for size in range(int(width / FONT_SIZE * 2)) if text_width(text[:size] + "…") <= width)
    return text[:kept].rstrip(", ") + "…"


@dataclass
class Drawing:
    """Places are in pixels from the top left. Text and rules take the colour of the text around the drawing."""

    title: str
    width: float
    height: float = 0
    _elements: list[str] = field(default_factory=list)

    def add(self, tag: str, content: str = "", *, tip: str = "", **attributes: str | float) -> None:
        """`content` is text and `tip` a tooltip. An underscore in an attribute's name stands for a hyphen."""
        written = "".join(
            f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else format(value, ".5g")}"'
            for name, value in attributes.items()
        )
        tooltip = f"<title>{escape(tip)}</title>" if tip else ""
        self._elements.append(f"<{tag}{written}>{tooltip}{escape(content)}</{tag}>")

    def text(self, x: float, y: float, text: str, anchor: str = "start", **attributes: str | float) -> None:
        """`y` is the middle of the line."""
        attributes = {"x": x, "y": y + 0.35 * FONT_SIZE, "text_anchor": anchor, "fill": "currentColor", **attributes}
        self.add("text", text, **attributes)  # type: ignore[arg-type]

    def shape(self, corners: np.ndarray, colour: str, **attributes: str | float) -> None:
        """A filled outline through `corners` (n, 2)."""
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)
        attributes = {"points": points, "stroke": colour, "fill": colour, "fill_opacity": 0.14, **attributes}
        self.add("polygon", **attributes)  # type: ignore[arg-type]

    def frame(self, x: float, y: float, width: float, height: float) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, rx=6, fill="none", stroke=GREY, stroke_opacity=0.4)

    def legend(self, entries: Sequence[tuple[str, str]]) -> None:
        """Adds rows of (colour, text) at the bottom."""
        x = self.width
        for colour, text in entries:
            text = fitted(text, self.width - 20)
            if x + 16 + text_width(text) > self.width:
                x, self.height = 0, self.height + 20
            self.add("circle", cx=x + 6, cy=self.height - 8, r=5, fill=colour)
            self.text(x + 16, self.height - 8, text)
            x += 30 + text_width(text)

    def place(self, other: "Drawing", x: float, y: float) -> None:
        self._elements += [f'<g transform="translate({x:g} {y:g})">', *other._elements, "</g>"]

    def to_svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width:g} {self.height:g}" '
            f'width="{self.width:g}" height="{self.height:g}" font-family="Helvetica, Arial, sans-serif" '
            f'font-size="{FONT_SIZE}" role="img" aria-label="{escape(self.title)}">{"".join(self._elements)}</svg>'
        )


def stacked(drawings: Sequence[Drawing]) -> Drawing:
    """One under another, each below its title, with a margin."""
    margin = 12
    whole = Drawing("; ".join(part.title for part in drawings), max(part.width for part in drawings) + 2 * margin)
    for part in drawings:
        whole.text(margin, whole.height + 20, fitted(part.title, part.width), font_weight="bold")
        whole.place(part, margin, whole.height + 36)
        whole.height += 36 + part.height + margin
    return whole
