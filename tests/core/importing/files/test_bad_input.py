import gzip
import io
import os
import random
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.errors import Invalid, TooLarge
from core.importing.files.inputs import MAX_FILE_BYTES, InputFile, Options
from core.importing.files.reader import survey
from core.text.sentence import clean_sentence

SHEET = "xl/worksheets/sheet1.xml"
seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def with_sheet(book, change):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {SHEET: change(parts[SHEET])})


REFUSED = [
    ("a.txt", b"", "is empty"),
    ("a.txt", "\n \n", "holds no sentences"),
    ("a.csv", "id,text\n", "holds no sentences"),
    ("a.csv", "id,text\n1,\n2,\n", "“text” of a.csv holds no text"),
    ("a.txt", random.Random(1).randbytes(5000), "binary"),
    ("a.txt", "A fine line of text.\n" * 9000 + "bad\0", "NUL byte on line 9001"),
    ("a.txt", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
    ("a.xls", "<html><table></table></html>", "old .xls"),
    ("a.txt", b"%PDF-1.7\n", "is a PDF"),
    ("a.txt", zipped({"word/document.xml": ""}), "word-processor"),
    ("a.xlsx", zipped({"a.txt": "hello"}), "archive"),
    ("a.txt.gz", gzip.compress(b"hello"), "archive"),
    ("a.xlsx", b"PK\x03\x04 cut short", "damaged"),
    ("a.csv", 'id,text\n1,Fine\n2,"Never closed\n3,Lost', "quotes that open on line 3"),
    ("a.csv", "id,text\n1,Fine\n2,Hello, there\n", "Line 3 of a.csv has 3 cells"),
    ("a.csv", "1,It is fine.\n" * 300 + "2,Hello, there\n", "Line 301 of a.csv has 3 cells"),
    ("a.csv", "id\n1\n2\n3\n", "plainly the text"),
    ("a.jsonl", '{"text": "Fine"}\n{"text": "Cut', "Line 2 of a.jsonl is not a whole JSON value"),
    ("a.jsonl", '{"text": "Fine"}\n{"text": "Half \\ud83d"}', "Line 2 of a.jsonl holds U\\+D83D"),
    ("a.jsonl", '{"text": "a\\u0000b"}', "U\\+0000"),
]
OVERSIZED = [
    ("a.txt", "word " * 300_000, "Line 1 of a.txt has more than"),
    ("a.jsonl", "[" * 200_000, "levels deep"),
    ("a.jsonl", '{"a":' * 50 + "1" + "}" * 50, "levels deep"),
    ("a.csv", "1," * 2000, "1000 columns"),
    ("a.xlsx", zipped({"xl/workbook.xml": "", SHEET: b" " * 2**25}), "unpacks to 32 MB"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED + OVERSIZED, ids=[row[2] for row in REFUSED + OVERSIZED])
def test_a_refusal_names_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        read(name, content)
    assert name in str(refusal.value)
    assert isinstance(refusal.value, TooLarge) == ((name, content, cause) in OVERSIZED)


def test_an_oversized_file_is_refused_unread(saved):
    source = saved("a.txt", "hello")
    os.truncate(source.content, MAX_FILE_BYTES + 1)
    with pytest.raises(TooLarge, match="larger than 128 MB"):
        survey(source, Options())


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(Invalid, match=r"gone\.txt cannot be read"):
        survey(InputFile("gone.txt", tmp_path / "gone.txt"), Options())


@pytest.mark.parametrize(("text", "encoding"), [("你好", "gb18030"), ("I’m here", "cp1252")])
def test_a_file_that_reads_as_well_in_two_encodings_is_not_guessed_at(read, text, encoding):
    with pytest.raises(Invalid, match=f"tell its encoding.*{encoding}"):
        read("a.txt", text.encode(encoding))
    assert read("a.txt", text.encode(encoding), encoding=encoding) == [text]
    assert read("a.txt", text.encode()) == [text]


def test_a_wrong_encoding_is_refused_at_its_line(read):
    with pytest.raises(Invalid, match="as utf-8 from line 3"):
        read("a.txt", "one\ntwo\n你好".encode("gbk"), encoding="utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "undefined", "a\0"])
def test_an_unknown_encoding_is_refused(read, encoding):
    with pytest.raises(Invalid, match="no text encoding called"):
        read("a.txt", "hello", encoding=encoding)


def test_a_sheet_with_entities_or_an_impossible_row_is_refused(read, workbook):
    book = workbook(chats=[["text"], ["Hello"]])
    with pytest.raises(Invalid, match="damaged"):
        read("a.xlsx", with_sheet(book, lambda xml: b'<!DOCTYPE w [<!ENTITY a "aaaa">]>' + xml))
    with pytest.raises(TooLarge, match="rows"):
        read("a.xlsx", with_sheet(book, lambda xml: xml.replace(b'<row r="2"', b'<row r="2000000000"')))


def test_a_sheet_that_understates_its_size_is_read_whole(read, workbook):
    book = workbook(chats=[["id", "text"], [1, "Hello"], [2, "Bye"]])
    assert read("a.xlsx", with_sheet(book, lambda xml: xml.replace(b'"A1:B3"', b'"A1"'))) == ["Hello", "Bye"]


def assert_sound_or_refused(read, name, content, **options):
    try:
        found = read(name, content, **options)
    except Invalid as refusal:
        assert name.encode() in str(refusal).encode()  # noqa: PT017
    else:
        assert found == [clean_sentence(sentence) for sentence in found]


FRAGMENTS = st.sampled_from(
    [
        *'\n\n\n\r,,;\t"{}[]: .。\0\x1b\x85\ufeff\u200b\u2028',
        *("id", "text", "role", "内容", "1", "sep=", "Hello there, you.", "哈" * 600, '"text":', '"\\ud800"', "null"),
        *('{"text": "hi", "role": 1}\n', '{"messages": [', "id,role,text\n"),
    ]
)


@seeded
@given(
    name=st.sampled_from(["a.txt", "a.csv", "a.jsonl", "piped"]),
    content=st.binary(max_size=60) | st.lists(FRAGMENTS | st.text(max_size=3), max_size=30).map("".join),
    column=st.sampled_from([None, None, "text", "2", " "]),
    encoding=st.sampled_from([None, "utf-8", "utf-8", "utf-16", "gbk", "utf-7", "idna"]),
    where=st.sampled_from([(), (), (("role", "1"),)]),
)
def test_any_text_gives_sound_sentences_or_a_refusal(read, name, content, column, encoding, where):
    assert_sound_or_refused(read, name, content, column=column, encoding=encoding, where=where)


@settings(seeded, max_examples=60)
@given(at=st.integers(0, 5000), patch=st.binary(min_size=1, max_size=4), inside=st.booleans())
def test_any_damaged_workbook_gives_sound_sentences_or_a_refusal(read, workbook, at, patch, inside):
    def damage(data):
        return data[: at % len(data)] + patch + data[at % len(data) + len(patch) :]

    book = workbook(chats=[["id", "text"], [1, "Hello"], [2.5, "Bye"]])
    assert_sound_or_refused(read, "a.xlsx", with_sheet(book, damage) if inside else damage(book))
