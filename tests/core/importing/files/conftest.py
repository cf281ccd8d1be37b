import io

import openpyxl
import pytest

from core.importing.files.inputs import InputFile, Options
from core.importing.files.reader import survey


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes as an upload is saved: under a path that says nothing of its name."""

    def save(name, content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return InputFile(name, path)

    return save


@pytest.fixture
def read_lines(saved):
    def read(name, content, **options):
        streamed = []
        found = survey(saved(name, content), Options(**options), streamed.extend)
        assert len(streamed) == found.count
        return streamed

    return read


@pytest.fixture
def read(read_lines):
    return lambda name, content, **options: [line.text for line in read_lines(name, content, **options)]


@pytest.fixture(scope="session")
def workbook():
    def build(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        buffer = io.BytesIO()
        book.save(buffer)
        return buffer.getvalue()

    return build
