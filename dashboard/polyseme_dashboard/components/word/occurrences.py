"""Where a sense occurs, as the foot of its card."""

from polyseme.contents import Contents
from polyseme.senses.inventory import Occurrences
from polyseme.spaces.trained import Citation
from polyseme_dashboard.components.text import html_document, html_marked

_EXAMPLES = 3
# With the text, all the other lines are a click away.
_EXAMPLES_BESIDE_LINES = 2
_DOCUMENTS = 5
# Only a sentence that runs on, as in text with no punctuation, is cut.
_CHARACTERS_A_SIDE = 250


def occurrences_html(model: Contents, word: str, occurrences: Occurrences) -> str:
    """Example sentences if the model keeps any, and otherwise the documents' titles."""
    if examples := occurrences.examples[: _EXAMPLES_BESIDE_LINES if model.has_text else _EXAMPLES]:
        return "<dt>Examples</dt>" + "".join(_example(model, word, *example) for example in examples)
    if documents := occurrences.documents[:_DOCUMENTS]:
        return f"<dt>Occurs in</dt><dd>{' · '.join(map(html_document, documents))}</dd>"
    return ""


def _example(model: Contents, word: str, text: str, document: Citation, span: tuple[int, int] | None) -> str:
    context = model.context(word, text)
    tokens = context.tokens
    start, end = span or next(((tokens[place].start, tokens[place].end) for place in context.positions), (0, 0))
    first, last = 0, len(text)
    if start > _CHARACTERS_A_SIDE:
        first = min(token.start for token in tokens if token.start >= start - _CHARACTERS_A_SIDE)
    if last > end + _CHARACTERS_A_SIDE:
        last = max((token.end for token in tokens if token.end <= end + _CHARACTERS_A_SIDE), default=end)
    before, after = ("…" if first else "") + text[first:start], text[end:last] + ("…" if last < len(text) else "")
    return f'<dd class="ps-example" dir="auto">{html_marked(before, text[start:end], after, document)}</dd>'
