"""The commands that print what a model knows of words: their senses, their uses, and a dictionary's senses."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import polyseme
from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.cli import options
from polyseme_pipelines.cli.options import argument, open_model, option
from polyseme_pipelines.cli.output import check_destination, print_csv, print_json, write_whole
from polyseme_pipelines.running.progress import say

_SENSE_FIELDS = ["share", "topics", "neighbours", "label", "count", "support", "false_discovery_rate", "kind"]
_SENSE_FIELDS += ["id", "definition", "gloss"]
_COLLOCATION_FIELDS = ("phrase", "count", "log_dice")

_USES_AT_ONCE = 50_000
_FORMS_NAMED = 10
_QUERY = 'A word, or in quotes a query such as "raise|raised", "secur*", "take * off", "{leave}" or "bank_N*".'

_SOURCE = "Your own table, with the columns word, name and definition; or WordNet's folder."


def senses(
    word: Annotated[str, argument("A word or a phrase, in any case.")],
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    wordnet: options.Definitions = None,
    as_json: options.Json = False,
) -> None:
    """Prints a word's senses, with subsenses, phrases and names after the main meanings."""
    from polyseme.senses.dictionary.folding import folded
    from polyseme.senses.sense import TOO_FEW_USES

    options.use_wordnet(wordnet)
    found = open_model(model).using(by).senses(word)
    if as_json:
        records = [{name: getattr(sense, name) for name in _SENSE_FIELDS} for sense in found]
        for record, sense in zip(records, found, strict=True):
            record["collocations"] = [dict(zip(_COLLOCATION_FIELDS, one, strict=False)) for one in sense.phrases]
        print(json.dumps(records, indent=1))
        return
    for place, lead in ((place, fold.places[0]) for fold in folded(found) for place in fold.places):
        sense = found[place]
        rate = "" if sense.false_discovery_rate is None else f", false-discovery rate {sense.false_discovery_rate:.1%}"
        weak = " (weak)" if sense.weak else ""
        print(f"{sense.word} {place + 1}: {sense.label}" + ("" if sense.kind == "meaning" else f" ({sense.kind})"))
        if place != lead:
            print(f"  subsense of {lead + 1}")
        elif sense.explanation:
            print(f"  {'definition' if sense.definition else 'WordNet':<12}{sense.explanation}")
        share = TOO_FEW_USES if sense.too_few_uses else f"{sense.share:.0%}"
        print(f"  use         {share}, {'about ' if sense.estimated else ''}{sense.count:,} occurrences")
        print(f"  support     {sense.support:.2f}{weak}{rate}")
        print(f"  neighbours  {', '.join(sense.neighbours)}")
        if sense.phrases:
            print(f"  used in     {', '.join(f'{one.phrase} ({one.uses:,})' for one in sense.phrases)}")
        print(f"  topics      {' | '.join(sense.topics) or 'none: too rare in each'}")


def polysemous(
    count: Annotated[int, typer.Argument(help="How many words.", min=1)] = 30,
    names: Annotated[bool, typer.Option(help="Count a name and a common word as two senses.")] = True,
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    as_json: options.Json = False,
) -> None:
    """Prints the most polysemous words."""
    from polyseme.senses.dictionary.folding import folded

    loaded = open_model(model).using(by)
    table = polyseme.Model(loaded).polysemous(count, names=names)
    if as_json:
        print_json(table)
        return
    for word, score in zip(table["word"], table["score"], strict=True):
        labels = [f"{fold.senses[0].label} ({fold.share:.0%})" for fold in folded(loaded.senses(word, read=False))]
        print(f"{score:.2f}  {word:<16}{' | '.join(labels)}")


def uses(
    query: Annotated[str, argument(_QUERY)],
    model: options.ModelFolder = None,
    all_forms: Annotated[bool, option(None, "Look for the word's inflections too.", "--all-forms")] = False,
    by: options.SensesBy = None,
) -> None:
    """Prints every use in the model's corpus, with its sense and metadata, as CSV."""
    from polyseme.analysis.lines.uses import find_uses, uses_table
    from polyseme.analysis.word.forms import found_forms, with_all_forms

    loaded = open_model(model).using(by)
    query = with_all_forms(loaded, query) if all_forms else query
    found = find_uses(loaded, query)
    for first in range(0, found.size or 1, _USES_AT_ONCE):
        table = uses_table(loaded, query, found.take(slice(first, first + _USES_AT_ONCE)))
        print_csv(table, header=not first)
    say(f"{found.size:,} uses of {query}.")
    if found.size and loaded.query(query).terms:
        forms, total = found_forms(loaded, query, _FORMS_NAMED)
        named = ", ".join(f"{form.text} ({form.uses:,}{f'; {form.remark}' if form.also else ''})" for form in forms)
        say(f"Forms: {named}", f", and {total - len(forms):,} more." if total > len(forms) else ".")


@options.with_reading_options
def tag(
    word: Annotated[str, argument("The word, or several between commas.")],
    inputs: options.Inputs,
    *,
    more: Annotated[list[str] | None, option(None, "A further word; may be repeated.", "--word")] = None,
    model: options.ModelFolder = None,
    by: options.SensesBy = None,
    reading: dict[str, Any],
) -> None:
    """Prints every use of some words in your files, with its sense, as CSV: the rows of `model.tag`."""
    from polyseme_pipelines.reading import ReadOptions

    loaded = open_model(model).using(by)
    words = [word] if word in loaded.vocabulary else [one for one in word.split(",") if one.strip()] or [word]
    # An unknown word is reported before the files are read.
    for one in (words := words + (more or [])):
        loaded.inventory(one)
    documents = polyseme.read(inputs, **vars(ReadOptions(**reading).for_tokeniser(loaded.tokeniser.name)))
    print_csv(table := polyseme.Model(loaded).tag(documents, words))
    say(f"Tagged {len(table):,} uses.")


def dictionary(
    words: Annotated[list[str] | None, argument('Headwords, or queries such as "{hack}".')] = None,
    *,
    word_list: Annotated[Path | None, option(None, "A text file of more headwords.")] = None,
    model: options.ModelFolder = None,
    source: Annotated[Path | None, option(None, _SOURCE, "--source", "--wordnet")] = None,
    encoding: Annotated[str, option(None, "Your table's encoding, if not UTF-8.")] = "",
    date: Annotated[str | None, option(None, "The column that dates the lines.", metavar="COLUMN")] = None,
    out: Annotated[Path | None, option(None, "An .xlsx or .csv file to write, in place of printing.")] = None,
    force: options.Force = False,
) -> None:
    """Lists a dictionary's senses that the corpus attests, those that it does not, and the corpus's that it lacks."""
    from polyseme.analysis.dictionary.attesting import dictionary_table, summary_of
    from polyseme.analysis.dictionary.headwords import headwords_given
    from polyseme_pipelines.dictionary import editors_sheet, open_dictionary

    if out:
        if (suffix := out.suffix.lower().lstrip(".")) not in ("xlsx", "csv"):
            raise PolysemeError(Setting("out"), " takes a file that ends in .xlsx or .csv.")
        check_destination(out, word_list, source, force=force)
    loaded, opened = open_model(model), open_dictionary(source, encoding)
    listed = options.listed_words(word_list, loaded.tokeniser, queries=True)
    table = dictionary_table(loaded, headwords_given([*(words or []), *listed] or None, opened), opened, date)
    if out:
        write_whole(out, [editors_sheet(table, suffix)])
    else:
        print_csv(table)
    say(summary_of(table))
