"""A report on chosen words: one HTML file that holds no script and loads nothing."""

from collections.abc import Sequence
from importlib.resources import files

from polyseme.analysis.usage_examples import Occurrences, file_examples
from polyseme.errors import PolysemeError
from polyseme.model import Model
from polyseme.senses.sense import Sense
from polyseme.spaces.trained import Document, Example
from polyseme_pipelines.export.figures import MAX_PROJECTED_WORDS, draw_projection, draw_senses, draw_topics, percent
from polyseme_pipelines.export.svg import Drawing, colour_of, escape

MAX_WORDS = 200

_WORDS_IN_THE_TITLE = 4
_TOPICS, _EXAMPLES, _DOCUMENTS = 3, 2, 3
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_GLOSSARY = (
    "<p><b>Senses</b> were found with no labels. Each topic of the corpus has its own space of word vectors; the "
    "spaces are rotated into one, and a sense is a group of a word's topic vectors. Its name is a few of its "
    "<b>neighbours</b>, the words nearest to it, unless someone has renamed it.</p>"
    "<p><b>Support</b>, from 0 to 1, says how well attested a sense is and how unlike the word's others. "
    "Meanings that share their topics stay together, and a split can follow subject matter rather than meaning.</p>"
)
_FALSE_DISCOVERY = (
    "<p>The <b>false-discovery rate</b> is the share of equally supported splits that also turn up when sentences are "
    "dealt to topics at random.</p>"
)


def report_html(model: Model, words: Sequence[str]) -> str:
    """`words` are as people type them."""
    if not 0 < len(words) <= MAX_WORDS:
        raise PolysemeError(f"A report takes from 1 to {MAX_WORDS} words, not {len(words):,}.")
    senses = {found[0].word: found for found in map(model.senses, words)}
    title = escape(_title(list(senses)))
    style = (files("polyseme_pipelines.export") / "report.css").read_text(encoding="utf-8")
    overview = "".join(_overview(place, found) for place, found in enumerate(senses.values(), start=1))
    has_rates = any(sense.false_discovery_rate is not None for found in senses.values() for sense in found)
    parts = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{style}</style></head><body>",
        f'<header><p class="kicker">Polyseme report</p><h1>{title}</h1><p>{_about(model)}</p></header>',
        f"<nav>{overview}</nav>" if len(senses) > 1 else "",
        *(_section(model, place, found) for place, found in enumerate(senses.values(), start=1)),
        _together(model, list(senses)),
        f"<footer>{_GLOSSARY}{_FALSE_DISCOVERY * has_rates}<p>{_method(model)}</p></footer></body></html>\n",
    ]
    return "\n".join(parts)


def _title(words: list[str]) -> str:
    if len(words) > _WORDS_IN_THE_TITLE:
        return f"The senses of {len(words)} words"
    return "The senses of " + " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _about(model: Model) -> str:
    corpus, kind = model.trained.corpus, "groups" if model.trained.topic_model.groups else "topics"
    source = "articles of the English Wikipedia" if model.is_demo else "documents"
    return f"From {corpus['documents']:,} {source}: {corpus['words']:,} words in {len(model.trained.topics)} {kind}."


def _method(model: Model) -> str:
    settings, anchoring, credit = model.trained.settings, model.space.anchoring, model.trained.corpus["credit"]
    return escape(
        f"Model {model.trained.id}: {settings.architecture} in {settings.dim} dimensions, aligned on up to "
        f"{anchoring.count:,} anchors for each topic, chosen by the strategy '{anchoring.strategy}'"
        f"{'' if model.space is model.derived.space else ', which is not its saved alignment'}."
        + (f" Corpus: {credit}" if credit else "")
    )


def _overview(place: int, senses: list[Sense]) -> str:
    bar = "".join(f'<i style="--colour:{colour_of(n)};flex:{100 * s.share:.1f}"></i>' for n, s in enumerate(senses))
    lines = "".join(
        f'<li><i class="dot" style="--colour:{colour_of(number)}"></i>{_isolated(sense.label)}</li>'
        for number, sense in enumerate(senses)
    )
    return f'<a href="#word-{place}"><b>{_isolated(senses[0].word)}</b><div class="bar">{bar}</div><ul>{lines}</ul></a>'


def _section(model: Model, place: int, senses: list[Sense]) -> str:
    word, vocabulary = senses[0].word, model.vocabulary
    cards = "".join(
        _card(model, number, sense, len(senses) > 1, occurrences)
        for number, (sense, occurrences) in enumerate(zip(senses, file_examples(model, word), strict=True))
    )
    figures = _figure(draw_topics(model, word), "Where the word is used: its share in each of its main topics.")
    figures += _figure(
        draw_senses(model, word), "A dot for each topic, sized by use. Topics that lie close use the word alike."
    )
    count = "One sense" if len(senses) == 1 else f"{len(senses)} senses"
    return (
        f'<section id="word-{place}"><h2>{_isolated(word)}</h2>'
        f'<p class="note">{count} in {vocabulary.counts[vocabulary.id(word)]:,} uses</p>'
        f'<div class="cards">{cards}</div><div class="figures">{figures}</div></section>'
    )


def _card(model: Model, number: int, sense: Sense, split: bool, occurrences: Occurrences) -> str:
    facts = [f"about {sense.count:,} uses", f"support {sense.support:.2f}"] if split else []
    if sense.false_discovery_rate is not None:
        facts.append(f"false-discovery rate {percent(sense.false_discovery_rate)}")
    entries = {
        "Neighbours": [", ".join(map(_isolated, sense.neighbours))],
        "Topics": list(map(_isolated, sense.topics[:_TOPICS])) or ["Too rare in each"],
        "Examples": [_example(model, sense.word, example) for example in occurrences.examples[:_EXAMPLES]],
        "Documents": [_link(found) for found in occurrences.documents if found.title or found.url][:_DOCUMENTS],
    }
    listed = "".join(
        f"<dt>{name}</dt>" + "".join(f"<dd>{line}</dd>" for line in lines) for name, lines in entries.items() if lines
    )
    return (
        f'<article style="--colour:{colour_of(number)}"><header><h3>{_isolated(sense.label)}</h3>'
        f"<span>{escape(percent(sense.share))}</span></header><small>{escape(' · '.join(facts))}</small>"
        f"<dl>{listed}</dl></article>"
    )


def _example(model: Model, word: str, example: Example) -> str:
    text, marked, done = example.sentence, "", 0
    for token in model.vocabulary.tokeniser.tokens(text):
        if token.word == word:
            marked += f"{escape(text[done : token.start])}<mark>{escape(text[token.start : token.end])}</mark>"
            done = token.end
    return f'<p dir="auto">{marked}{escape(text[done:])} <small>{_link(example.document)}</small></p>'


def _link(document: Document) -> str:
    """Only a web address becomes a link."""
    title = _isolated(document.title or document.url)
    if not document.url.lower().startswith(("http://", "https://")):
        return title
    return f'<a href="{escape(document.url)}" rel="noopener noreferrer">{title}</a>'


def _together(model: Model, words: list[str]) -> str:
    trained = model.trained
    drawn = [word for word in words if len(trained.pairs_of(trained.vocabulary.id(word))) > 2][:MAX_PROJECTED_WORDS]
    if len(drawn) < 2:
        return ""
    caption = (
        "A dot for each word in each topic, in the plane of the first two principal components. After alignment, a "
        "larger ellipse tends to mean a word of more varied use."
    )
    heading = "The words together" if drawn == words else f"{len(drawn)} of the words together"
    return f"<section><h2>{heading}</h2>{_figure(draw_projection(model, drawn), caption)}</section>"


def _figure(drawing: Drawing | None, caption: str) -> str:
    return f"<figure>{drawing.to_svg()}<figcaption>{caption}</figcaption></figure>" if drawing else ""


def _isolated(text: str) -> str:
    """Text written from right to left must not reorder what stands around it."""
    return f"<bdi>{escape(text)}</bdi>"
