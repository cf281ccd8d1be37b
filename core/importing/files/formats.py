"""Which format a file is in, and the refusal of files that are in none."""

import re
from collections.abc import Sequence

from core.errors import Invalid, TooLarge
from core.importing.files.delimited import plainly_a_table
from core.importing.files.inputs import MAX_FILE_BYTES, MEGABYTE, Format, InputFile, Options

_OLD_OFFICE = (
    "{file} is an old .xls or .doc file, or is locked with a password: save it as .xlsx, CSV or plain text, "
    "with no password."
)
_PDF = "{file} is a PDF: copy its text into a plain text file."
_ARCHIVE = "{file} is a compressed archive: unpack it, and import the files inside."
_DOCUMENT = "{file} is a word-processor document: save it as plain text."
_OTHER_WORKBOOK = "{file} is a spreadsheet in a format other than .xlsx: save it as .xlsx or CSV."
_PICTURE = "{file} is a picture: import plain text, CSV, .xlsx or JSON Lines."

_REFUSED_STARTS = {
    (b"\xd0\xcf\x11\xe0\xa1\xb1",): _OLD_OFFICE,
    (b"%PDF-",): _PDF,
    (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd"): _ARCHIVE,
    (b"{\\rtf",): _DOCUMENT,
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): _PICTURE,
}
_REFUSED_EXTENSIONS = {
    (".xls", ".doc"): _OLD_OFFICE,
    (".pdf",): _PDF,
    (".zip",): _ARCHIVE,
    (".docx", ".odt", ".pages"): _DOCUMENT,
    (".ods", ".xlsb", ".numbers"): _OTHER_WORKBOOK,
}
_REFUSED_ZIP_PARTS = {"word/document.xml": _DOCUMENT, "xl/workbook.bin": _OTHER_WORKBOOK}
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def is_workbook(file: InputFile) -> bool:
    """Whether the file is a workbook rather than text. One that can be neither is refused."""
    if file.size > MAX_FILE_BYTES:
        raise TooLarge(
            "{file} is larger than {limit} MB: split it into smaller files.", limit=MAX_FILE_BYTES // MEGABYTE
        )
    with file.open() as stream:
        start = stream.read(8)
    if not start:
        raise Invalid("{file} is empty: choose a file with text in it.")
    for starts, template in _REFUSED_STARTS.items():
        if start.startswith(starts):
            raise Invalid(template)
    for extensions, template in _REFUSED_EXTENSIONS.items():
        if file.extension in extensions:
            raise Invalid(template)
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06")) or file.extension in (".xlsx", ".xlsm")


def check_holds_workbook(parts: Sequence[str]) -> None:
    """Refuses a zip file that is not a workbook, for what it is."""
    if "xl/workbook.xml" not in parts:
        known = (template for part, template in _REFUSED_ZIP_PARTS.items() if part in parts)
        raise Invalid(next(known, _ARCHIVE))


def text_format(file: InputFile, options: Options, first_lines: Sequence[str]) -> Format:
    """The format of a file of text: by its extension where that says, and otherwise by how it starts."""
    if file.extension in (".jsonl", ".ndjson", ".json"):
        return Format.JSONL
    if file.extension in (".csv", ".tsv", ".tab"):
        return Format.CSV
    if _JSON_START.match("".join(first_lines)):
        return Format.JSONL
    named_text = file.extension == ".txt"
    # One column option may serve a mix of .csv and .txt files, but a filter is never passed over.
    if options.where or ((options.column or options.me or options.conversation) and not named_text):
        return Format.CSV
    return Format.CSV if plainly_a_table(first_lines, options, named_text=named_text) else Format.TEXT
