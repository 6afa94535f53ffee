"""Takes a folder's entries through a build that replaces its text, its encoder or all of it."""

from pathlib import Path

from polyseme.analysis.word.history import following, losses
from polyseme.contents import Contents
from polyseme.errors import PolysemeError
from polyseme.senses.entries.store import Store
from polyseme.storage.folder import MANIFEST
from polyseme_pipelines.running.progress import say, warn


def carry_entries(new: Contents, *, keeps_text: bool) -> None:
    """Says which entries will follow into `new`. Call it just before that is saved, while it still has its text."""
    _secure_old_corrections(new.folder, new.trained.id)
    if not (store := Store(new.folder)).exists:
        return
    new = new.with_store(store)
    if "entries" in new.damaged:
        warn(new.damaged["entries"])
        return
    if not keeps_text:
        new.keep_readings()
    if entries := following(new):
        followed = sum(one.follows for one in entries)
        found = sum(one.annotated - one.unplaced for one in entries)
        say(f"{followed:,} of your {len(entries):,} entries follow, with {found:,} annotated lines.")
    if lost := losses(new):
        warn(" ".join(lost), " All of it is kept, and `polyseme annotations` lists the lines.")


def _secure_old_corrections(folder: Path, trained: str) -> None:
    """Formats 1 and 2 name lines by position, which only the old text can turn into fingerprints."""
    if Store(folder).exists or not (folder / MANIFEST).exists():
        return
    if not (files := [*folder.glob("corrections-*.json"), *folder.glob("names-*.json")]):
        return
    try:
        old = Contents.open(folder)
    except PolysemeError as error:
        warn(f"The corrections in {files[0]} cannot follow, and are left as they are. ", *error.message)
        return
    # With no text, the lines wait for the text that this build may bring back, as they did in their own format.
    if old.book.steps and (old.has_text or old.trained.id != trained):
        old.store.secure()
