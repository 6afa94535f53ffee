"""`polyseme refresh`: brings whatever a model derives up to date, without its corpus's files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from polyseme.contents import Contents
from polyseme.maths.threads import available_cores
from polyseme.senses.by_topics.derived import saved_anchoring
from polyseme.spaces.trained import Trained
from polyseme.storage.folder import open_part, publish_parts, read_manifest, reporting_damage
from polyseme.text.tokeniser import Tokeniser
from polyseme_pipelines.build.deriving import FINDING, derive, report_scarce_anchors, wordnet_part
from polyseme_pipelines.build.resensing import find_senses_again, finish_model
from polyseme_pipelines.running.progress import progress


def refresh(
    folder: Path,
    changes: dict[str, Any],
    wordnet: Path | None = None,
    with_map: bool | None = None,
    encoder: str | None = None,
) -> Contents:
    """Keeps the saved settings but for those given. The old derived part is not opened, so a damaged one is mended."""
    with reporting_damage(folder):
        manifest = read_manifest(folder)
        trained, saved = Trained(open_part(folder, manifest, "trained")), manifest["parts"]["derived"]["info"]
        anchoring = replace(saved_anchoring(saved), **changes)
        with_map = saved["with_map"] if with_map is None else with_map
    if not anchoring.chooser.takes_words:
        anchoring = replace(anchoring, words=())
    flags = wordnet_part(trained, wordnet) if wordnet else None
    if flags is None and anchoring.chooser.needs_wordnet and "added-wordnet" in manifest["parts"]:
        flags = open_part(folder, manifest, "added-wordnet")
    with progress(FINDING) as update:
        derived = derive(trained, anchoring, flags, with_map, available_cores(), update)
    report_scarce_anchors(derived.space)
    if flags and wordnet:
        publish_parts(folder, {"added-wordnet": flags}, trained.id)
    publish_parts(folder, {"derived": derived.to_part()}, trained.id)
    model = Contents.open(folder)
    current = "senses" in model.parts and not model.is_stale("senses")
    if encoder or (model.has_text and not current):
        find_senses_again(model, encoder)
    finish_model(folder)
    return Contents.open(folder)


def saved_tokeniser(folder: Path) -> Tokeniser:
    """Opens only the trained part, since a refresh also mends a damaged one of the others."""
    with reporting_damage(folder):
        return Trained(open_part(folder, read_manifest(folder), "trained")).vocabulary.tokeniser
