"""Opens a file on disk as a series of plain byte streams, through compression and archives. Nothing is unpacked."""

import codecs
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from polyseme.errors import Message, PolysemeError
from polyseme_pipelines.reading import folders, limits
from polyseme_pipelines.reading.folders import MANIFEST, MODEL_FOLDER, DiskFile, companion_paths, companions_among
from polyseme_pipelines.reading.limits import BUFFER_BYTES, ExpandingStream, MeteredFile, damaged
from polyseme_pipelines.reading.records import ReadOptions, ReadReport

COMPRESSIONS = {".gz", ".bz2", ".xz", ".zst", ".lz4"}
TAR_SHORTHANDS = {".tgz": ".gz", ".tbz": ".bz2", ".tbz2": ".bz2", ".txz": ".xz"}
ZIP_ENCRYPTED_FLAG, ZIP_UTF8_FLAG = 0x1, 0x800
ZIP_MADE_ON_UNIX = 3
# What zipfile raises for an archive, or a part of one, that is broken, locked or missing.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError)


@dataclass(frozen=True)
class SourceFile:
    """One file's bytes, wherever it lies, with the options to read it by and the report on that reading."""

    stream: io.BufferedReader
    meter: MeteredFile
    label: str  # where to find it, for messages
    title: str  # its path inside the folder or archive that was named
    name: str  # its own name, without the suffix of a compression already undone
    folder: str
    named_directly: bool
    options: ReadOptions
    report: ReadReport
    layers: int = 0  # of compression and archives around it
    companion: Callable[[], bytes] | None = None  # gives the table beside it that describes its documents

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def head(self) -> str:
        """The first characters, to judge the layout by; the stream stays at its start."""
        text = self.stream.peek(BUFFER_BYTES).decode(self.options.encoding, "ignore").lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def text(self) -> IO[str]:
        encoding = self.options.encoding
        return io.TextIOWrapper(self.stream, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)

    def blocks(self) -> Iterator[bytes]:
        return iter(partial(self.stream.read, BUFFER_BYTES), b"")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number."""
        return limits.bounded_lines(self.text(), self.label)

    def whole_text(self) -> str:
        whole = self.text().read(limits.MAX_RECORD_CHARACTERS + 1)
        if len(whole) > limits.MAX_RECORD_CHARACTERS:
            raise limits.too_long(self.label)
        return whole

    def titled(self, place: str) -> str:
        """The file's title with a place in it, such as "row 7"."""
        return f"{self.title}, {place}" if place else self.title

    def note(self, decision: str | Message, place: str = "") -> None:
        self.report.note(decision, self.titled(place))

    def skip(self, reason: str | Message, place: str = "") -> None:
        self.report.skip(reason, self.titled(place))

    def random_access(self) -> IO[bytes]:
        return self.in_memory("Unpack it first.") if self.layers else self.stream

    def in_memory(self, advice: str) -> io.BytesIO:
        held = io.BytesIO()
        for block in self.blocks():
            self.check_fits_in_memory(advice)
            held.write(block)
        held.seek(0)
        return held

    def check_fits_in_memory(self, advice: str) -> None:
        """Refuses a file too large to hold. A packed file's size is known only as far as it has been read."""
        limits.check_fits_in_memory(self.stream.tell() if self.layers else self.meter.size, self.label, advice)

    def checked_zip(self, stream: IO[bytes], advice: str) -> zipfile.ZipFile:
        """Opens an office file, if its library could hold all its parts in memory."""
        archive = zipfile.ZipFile(stream)
        size = sum(entry.file_size for entry in archive.infolist())
        self.meter.check_expansion(size, of_whole_file=True)
        limits.check_fits_in_memory(size, self.label, advice)
        return archive


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    open: Callable[[], Any] | None  # None for a link or a device


def sources_in(path: Path, options: ReadOptions | None = None) -> Iterator[SourceFile]:
    """The plain files in a file, a folder or an archive, with no report of what is skipped."""
    for file in folders.find_files([path], ReadReport()):
        yield from open_file(file, options or ReadOptions(), ReadReport())


def open_file(file: DiskFile, options: ReadOptions, report: ReadReport) -> Iterator[SourceFile]:
    try:
        with MeteredFile(file.path, file.size) as meter:
            parent = file.path.parent
            folder = parent.resolve().name if parent.name in ("", "..") else parent.name
            stream: io.BufferedReader = io.BufferedReader(meter, BUFFER_BYTES)
            names = str(file.path), file.title, file.path.name, folder
            table = file.companion.read_bytes if file.companion else None
            yield from _unwrap(SourceFile(stream, meter, *names, file.named_directly, options, report, companion=table))
    except OSError as error:
        raise PolysemeError(f"{file.path} cannot be read: {error.strerror or error}.") from error


def _unwrap(source: SourceFile, *, on_disk: bool = True) -> Iterator[SourceFile]:
    """The plain files inside `source`, or itself. Each is readable until the next is asked for."""
    if source.layers > limits.MAX_LAYERS:
        raise PolysemeError(f"{source.label} lies under over {limits.MAX_LAYERS} layers of packing. Unpack it first.")
    if source.suffix in COMPRESSIONS or source.suffix in TAR_SHORTHANDS:
        yield from _unwrap(_decompressed(source), on_disk=on_disk)
    elif source.suffix in (".zip", ".tar"):
        try:
            members = _zip_members(source) if source.suffix == ".zip" else _tar_members(source, on_disk)
            for member in _open_members(source, members, on_disk):
                yield from _unwrap(member, on_disk=False)
        except (tarfile.TarError, *ZIP_DAMAGE) as error:
            raise damaged(source.label, error) from error
    else:
        yield source


def _counted(stream: IO[bytes], label: str, meter: MeteredFile) -> io.BufferedReader:
    return io.BufferedReader(ExpandingStream(stream, label, meter), BUFFER_BYTES)


def _decompressed(source: SourceFile) -> SourceFile:
    # This part of smart_open takes an open stream, so no name can be mistaken for a URL.
    from smart_open.compression import compression_wrapper

    compression = TAR_SHORTHANDS.get(source.suffix, source.suffix)
    try:
        stream = compression_wrapper(source.stream, "rb", compression)
    except ImportError as error:
        install = f"pip install 'smart_open[{compression[1:]}]'"
        raise PolysemeError(f"{source.label} needs a decompressor that is missing: {install}") from error
    name = PurePosixPath(source.name).stem + (".tar" if source.suffix in TAR_SHORTHANDS else "")
    expanding = ExpandingStream(stream, source.label, source.meter)
    if not source.layers:
        limits.probe(expanding, source.meter)
    return replace(source, stream=io.BufferedReader(expanding, BUFFER_BYTES), name=name, layers=source.layers + 1)


def _zip_members(source: SourceFile) -> list[Member]:
    archive = zipfile.ZipFile(source.random_access())
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    source.meter.check_expansion(sum(entry.file_size for entry in entries), of_whole_file=True)
    if any(entry.flag_bits & ZIP_ENCRYPTED_FLAG for entry in entries):
        raise PolysemeError(f"{source.label} is protected by a password. Unpack it first.")
    members = [
        Member(_zip_path(entry), None if stat.S_ISLNK(entry.external_attr >> 16) else partial(archive.open, entry))
        for entry in entries
    ]
    return sorted(members, key=lambda member: member.path.parts)


def _zip_path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if entry.create_system == ZIP_MADE_ON_UNIX and not entry.flag_bits & ZIP_UTF8_FLAG:
        # macOS writes UTF-8 names without saying so.
        name = name.encode("cp437", "replace").decode("utf-8", "replace")
    return PurePosixPath(name.replace("\\", "/"))


def _tar_members(source: SourceFile, on_disk: bool) -> list[Member]:
    """The members in the archive's own order, since any other would decompress it again for each file."""
    stream = source.stream if on_disk else source.random_access()
    archive = tarfile.TarFile(fileobj=stream)
    entries = [entry for entry in archive if not entry.isdir()]
    # tarfile takes a missing or broken header for the end of the archive.
    stream.seek(archive.offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise damaged(source.label, "no end-of-archive mark")
    while stream.read(BUFFER_BYTES):  # A compressed stream's checksum comes last.
        pass
    return [
        Member(PurePosixPath(entry.name), partial(archive.extractfile, entry) if entry.isfile() else None)
        for entry in entries
    ]


def _open_members(archive: SourceFile, members: list[Member], on_disk: bool) -> Iterator[SourceFile]:
    models = {member.path.parent for member in members if _marks_model(member)}
    tables, report = _companions(archive, members), archive.report
    if on_disk and archive.suffix == ".tar":
        archive.meter.start_again()  # Listing it took one pass already.
    if not members:
        report.skip("empty archive", archive.label)
    ignored = set()
    for member in (member for member in members if member.path not in tables):
        label = f"{archive.label}/{member.path}"
        if found := _ignored_part(member.path, models):
            if found not in ignored:
                ignored.add(found)
                report.skip(found[1], f"{archive.label}/{found[0]}")
        elif member.open is None:
            report.skip("link or special file in an archive", label)
        else:
            title = str(member.path) if archive.named_directly else f"{archive.title}/{member.path}"
            folder = member.path.parent.name or PurePosixPath(archive.name).stem
            companion = next(filter(None, map(tables.get, companion_paths(member.path))), None)
            inside = replace(
                archive, label=label, title=title, name=member.path.name, folder=folder, named_directly=False
            )
            with member.open() as opened:
                stream = _counted(opened, label, archive.meter)
                yield replace(inside, stream=stream, layers=archive.layers + 1, companion=companion)


def _companions(archive: SourceFile, members: list[Member]) -> dict[PurePosixPath, Callable[[], bytes]]:
    """The tables that describe other members. They are read first and held compressed, as they lie in any order."""
    paths = companions_among([member.path for member in members])
    tables: dict[PurePosixPath, Callable[[], bytes]] = {}
    for member in members:
        if member.path in paths and member.open:
            with member.open() as opened:
                content = _counted(opened, archive.label, archive.meter).read()
            tables[member.path] = partial(zlib.decompress, zlib.compress(content, 1))
    return tables


def _marks_model(member: Member) -> bool:
    if member.path.name != MANIFEST or member.open is None:
        return False
    with member.open() as stream:
        return folders.is_model_manifest(stream)


def _ignored_part(path: PurePosixPath, models: set[PurePosixPath]) -> tuple[PurePosixPath, str] | None:
    """The outermost part of the path that is to be skipped, and why."""
    for part in (*reversed(path.parents), path):
        if part in models:
            return part, MODEL_FOLDER
        if part.name != ".." and (reason := folders.reason_to_ignore(part.name)):
            return part, reason
    return None
