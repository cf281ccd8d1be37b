"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from core.errors import Invalid, TooLarge, XiawenError
from core.importing.files.formats import check_holds_workbook
from core.importing.files.inputs import MAX_UNPACKED_BYTES, MEGABYTE, InputFile, Options
from core.importing.files.table import Row, Table, table_of, trimmed

# Real sheets unpack to between 5 and 30 times their size.
_MAX_PACKING_RATIO = 100
_ALWAYS_UNPACKED_BYTES = 16 * MEGABYTE
_MAX_SHEETS = 256
_MAX_SHEET_ROWS = 2**20
_MAX_SHEET_CELLS = 50_000_000

# It warns of styles and extensions that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def read_workbook(file: InputFile, options: Options, resources: ExitStack) -> list[Table]:
    """A table for each visible sheet that has anything on it."""
    from openpyxl import load_workbook

    size = file.size
    # Given a path, openpyxl would judge the file by its extension.
    stream = resources.enter_context(file.open())
    with _refusing_damage():
        with zipfile.ZipFile(stream) as archive:
            check_holds_workbook(archive.namelist())
            _check_unpacked_size(size, archive.infolist())
        workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        resources.callback(workbook.close)
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > _MAX_SHEETS:
        raise TooLarge("{file} has more than {limit} sheets: split it.", limit=_MAX_SHEETS)
    tables = [table_of(options, _rows(sheet), sheet.title) for sheet in sheets]
    return [table for table in tables if table.columns]


def _check_unpacked_size(size: int, parts: list[zipfile.ZipInfo]) -> None:
    """The declared sizes can be trusted: zipfile stops reading at them."""
    unpacked = sum(part.file_size for part in parts)
    limit = min(MAX_UNPACKED_BYTES, max(_ALWAYS_UNPACKED_BYTES, size * _MAX_PACKING_RATIO))
    if unpacked > limit:
        raise TooLarge(
            "{file} unpacks to {size} MB, and the limit for it is {limit} MB: save its text as CSV.",
            size=-(-unpacked // MEGABYTE),
            limit=limit // MEGABYTE,
        )


def _rows(sheet: Any) -> Iterator[Row]:
    cells = 0
    with _refusing_damage():
        # Some programs declare a wrong size, which would hide rows.
        sheet.reset_dimensions()
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells += len(values)
            if number > _MAX_SHEET_ROWS or cells > _MAX_SHEET_CELLS:
                raise TooLarge(
                    "A sheet of {file} has more than {rows} rows or {cells} cells: save its text as CSV.",
                    rows=_MAX_SHEET_ROWS,
                    cells=_MAX_SHEET_CELLS,
                )
            yield number, trimmed("" if value is None else _cell_text(value) for value in values)


def _cell_text(value: object) -> str:
    text = str(value)
    if "_x" in text:
        from openpyxl.utils.escape import unescape

        # Excel writes a carriage return as _x000D_, and some programs write an emoji as two such halves.
        return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return text


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except XiawenError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip, XML and number parsers raise.
        raise Invalid(
            "{file} is damaged, or is not an .xlsx workbook: open it, and save it again as .xlsx or CSV."
        ) from error
