"""`polyseme senses`."""

import json
from typing import Annotated

import typer

from polyseme_pipelines.cli import options

_JSON_FIELDS: tuple[str, ...] = (
    "share",
    "topics",
    "neighbours",
    "label",
    "count",
    "support",
    "false_discovery_rate",
    "kind",
)
_JSON_FIELDS += ("id", "definition", "gloss")
_COLLOCATION_FIELDS = ("phrase", "count", "log_dice")


def senses(
    word: Annotated[str, typer.Argument(help="A word or a phrase, in any case.", show_default=False)],
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    wordnet: options.Definitions = None,
    as_json: options.Json = False,
) -> None:
    """Prints a word's senses, with subsenses, phrases and names after the main meanings."""
    from polyseme.contents import open_contents
    from polyseme.senses.dictionary.folding import folded
    from polyseme.senses.sense import TOO_FEW_USES

    options.use_wordnet(wordnet)
    found = open_contents(model).using(by).senses(word)
    if as_json:
        print(
            json.dumps(
                [
                    {name: getattr(sense, name) for name in _JSON_FIELDS}
                    | {"collocations": [dict(zip(_COLLOCATION_FIELDS, one, strict=False)) for one in sense.phrases]}
                    for sense in found
                ],
                indent=1,
            )
        )
        return
    for place, lead in ((place, fold.places[0]) for fold in folded(found) for place in fold.places):
        sense = found[place]
        rate = "" if sense.false_discovery_rate is None else f", false-discovery rate {sense.false_discovery_rate:.1%}"
        weak = " (weak)" * sense.weak
        print(f"{sense.word} {place + 1}: {sense.label}" + ("" if sense.kind == "meaning" else f" ({sense.kind})"))
        if place != lead:
            print(f"  subsense of {lead + 1}")
        elif sense.explanation:
            print(f"  {'definition' if sense.definition else 'WordNet':<12}{sense.explanation}")
        share = TOO_FEW_USES if sense.too_few_uses else f"{sense.share:.0%}"
        print(f"  use         {share}, {'about ' * sense.estimated}{sense.count:,} occurrences")
        print(f"  support     {sense.support:.2f}{weak}{rate}")
        print(f"  neighbours  {', '.join(sense.neighbours)}")
        if sense.phrases:
            print(f"  used in     {', '.join(f'{one.phrase} ({one.uses:,})' for one in sense.phrases)}")
        print(f"  topics      {' | '.join(sense.topics) or 'none: too rare in each'}")
