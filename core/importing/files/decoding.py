"""Bytes to lines."""

import io
from collections.abc import Generator

from core.errors import Invalid, TooLarge
from core.importing.files.inputs import MAX_LINE_CHARS, InputFile

# GB18030 contains GBK, and cp950 is Big5 as Windows writes it.
_DETECTED = {"utf_8": "UTF-8", "utf_16": "UTF-16", "gb18030": "GB18030", "cp950": "cp950", "cp1252": "cp1252"}
ENCODING_NAMES = {name: name for name in _DETECTED.values()} | {"GB18030": "GBK/GB18030", "cp950": "Big5"}
_BLOCK_CHARS = 2**16


def detect_encoding(file: InputFile) -> str:
    from charset_normalizer import from_bytes

    with file.open() as stream:
        matches = from_bytes(stream.read(), cp_isolation=list(_DETECTED), preemptive_behaviour=False)
    best = matches.best()
    if best is None:
        raise Invalid(
            "{file} is binary, or is not in UTF-8, UTF-16, GBK, Big5 or cp1252: save it as UTF-8 text, "
            "or name its encoding."
        )
    # The library breaks a tie blindly. Bytes are not valid UTF-8 by chance, so that needs no second opinion.
    tied = [match for match in matches if (match.chaos, match.coherence) == (best.chaos, best.coherence)]
    if len(tied) > 1 and not best.encoding.startswith("utf"):
        raise Invalid(
            "{file} has too little text to tell its encoding, which may be any of {encodings}: name its encoding, "
            "or save it as UTF-8.",
            encodings=", ".join(sorted(_DETECTED[match.encoding].lower() for match in tied)),
        )
    return _DETECTED[best.encoding]


def read_lines(file: InputFile, encoding: str) -> Generator[str, None, None]:
    """Each line, with any line ending as a newline. Whole blocks are checked at once, for speed."""
    _check_known(encoding)
    lines_read = 0
    # Bad bytes become surrogates in place, so that the refusal can name their line.
    with io.TextIOWrapper(file.open(), encoding=encoding, errors="surrogateescape") as stream:
        while True:
            block = ""
            try:
                block = stream.read(_BLOCK_CHARS) + stream.readline(MAX_LINE_CHARS + 1)
                block.encode()
            except UnicodeError as error:
                raise Invalid(
                    "{file} cannot be read as {encoding} from line {line}: name its real encoding, "
                    "or save it as UTF-8.",
                    encoding=encoding,
                    line=lines_read + block.count("\n", 0, getattr(error, "start", 0)) + 1,
                ) from None
            if not block:
                return
            if "\0" in block:
                raise Invalid(
                    "{file} has a NUL byte on line {line}, so it is binary, or UTF-16 without a byte-order mark: "
                    "save it as UTF-8 text, or name its encoding.",
                    line=lines_read + block.count("\n", 0, block.index("\0")) + 1,
                )
            # Files that were joined together have byte-order marks in the middle, too.
            lines = io.StringIO(block.replace("\ufeff", "")).readlines()
            lines_read += len(lines)
            if lines and len(lines[-1].removesuffix("\n")) > MAX_LINE_CHARS:
                raise TooLarge(
                    "Line {line} of {file} has more than {limit} characters: break it into shorter lines.",
                    line=lines_read,
                    limit=MAX_LINE_CHARS,
                )
            yield from lines


def _check_known(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise Invalid(
            "There is no text encoding called “{encoding}”: try utf-8, utf-16, gb18030, big5 or cp1252.",
            encoding=encoding,
        ) from None
