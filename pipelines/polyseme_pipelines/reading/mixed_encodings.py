"""Says which files are not in the encoding of the others. No encoding is ever guessed."""

import codecs
import re
from collections.abc import Iterable

from polyseme.errors import PolysemeError, Setting
from polyseme_pipelines.reading.limits import BUFFER_BYTES
from polyseme_pipelines.reading.sources import SourceFile

FILES_NAMED = 20
UNDECODED = re.compile("[\udc80-\udcff]")
# Other encodings' bytes can be valid UTF-8 by chance, but hardly as an accented letter or a dash, or several times.
SIGN_OF_UTF_8 = re.compile("[\xa0-\u017f\u2010-\u2030\ufeff]|[^\x00-\x7f\udc80-\udcff]{3}")


def is_utf_8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def check_not_garbled(source: SourceFile) -> None:
    """Encodings such as latin-1 accept any bytes, and would read UTF-8's "café" as "cafÃ©" with no error."""
    if is_utf_8(source.options.encoding):
        return
    # A packed file is judged by its start, since going back there would mean unpacking it again.
    signs, faults, _ = _as_utf_8([source.stream.peek(BUFFER_BYTES)] if source.layers else source.blocks())
    if not source.layers:
        source.stream.seek(0)
    if signs and not faults:
        raise UnicodeError(f"{source.label} is UTF-8")


def encoding_error(failed: str, encoding: str, sources: Iterable[SourceFile]) -> PolysemeError:
    """Why the file `failed` could not be read, in the light of all the text files."""
    good: list[str] = []
    odd: list[str] = []
    for source in sources:
        if re.match(rb"<\?xml[^>]*encoding=.(?!(?i:utf-8))", source.stream.peek(100)):
            continue  # It is read in the encoding that it declares.
        signs, faults, line = _as_utf_8(source.blocks())
        if faults and signs >= faults and source.label == failed:
            return PolysemeError(f"{failed} is UTF-8 text, but not in line {line:,}. Mend it there, and save it again.")
        if faults or signs:
            (odd if faults else good).append(source.label)
    leave_out = () if is_utf_8(encoding) else (" Leave out ", Setting("encoding"), ".")
    if good and odd:
        more = f" and {len(odd) - FILES_NAMED:,} more" if len(odd) > FILES_NAMED else ""
        return PolysemeError(
            f"The files are in different encodings. Some are UTF-8, such as {good[0]}, and these are not: "
            f"{'; '.join(odd[:FILES_NAMED])}{more}. Save them again as UTF-8.",
            *leave_out,
        )
    if failed in good:
        return PolysemeError(f"{failed} is UTF-8, and {encoding} would garble it.", *leave_out)
    examples = ", such as cp1252, latin-1, utf-16 or gb18030."
    return PolysemeError(f"{failed} is not {encoding} text. Name its encoding with ", Setting("encoding"), examples)


def _as_utf_8(blocks: Iterable[bytes]) -> tuple[int, int, int]:
    """The signs of UTF-8 and the bytes that are not, up to the first block with such a byte, and that byte's line."""
    decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    signs, line = 0, 1
    for block in blocks:
        text = decoder.decode(block)
        if not text.isascii():
            signs += len(SIGN_OF_UTF_8.findall(text))
            if fault := UNDECODED.search(text):
                return signs, len(UNDECODED.findall(text)), line + text.count("\n", 0, fault.start())
        line += text.count("\n")
    return signs, 0, 0
