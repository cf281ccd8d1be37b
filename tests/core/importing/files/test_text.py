import json
from pathlib import Path

import pytest

from core.importing.files.inputs import Format, Options, Skip
from core.importing.files.reader import survey

FILES = Path(__file__).parent / "samples"
SAMPLES = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("named", [True, False], ids=["named", "piped"])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["file"])
def test_files_as_people_save_them_give_their_sentences(read, sample, named):
    column = sample["args"][1] if sample["args"] else None
    content = (FILES / sample["file"]).read_bytes()
    assert read(sample["file"] if named else "-", content, column=column) == sample["sentences"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_make_no_difference(read, encoding, ending):
    lines = SAMPLES[0]["sentences"]
    assert read("a.txt", ending.join(lines).encode(encoding)) == lines


def test_the_encoding_option_overrules_detection(read):
    assert read("a.txt", "Привет, как дела?".encode("koi8-r"), encoding="KOI8-R") == ["Привет, как дела?"]


@pytest.mark.parametrize("name", ["chat.txt", "-"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Hello, how can I help?", "Well, where is it?", "Sure, it ships today."],
        ["ok,text me", "yes,please", "no,thanks"],
        ["sorry, message", "yes, please", "no, thanks"],
        ["没问题，稍后回复", "好的，谢谢", "您好，请讲"],
        ["1,000 thanks", "2,000 more", "3,000 in all"],
        ["text", '"Quoted", she said', "[laughs] {really}"],
    ],
)
def test_chat_lines_full_of_commas_are_not_a_table(read, name, lines):
    assert read(name, "\n".join(lines)) == lines


def test_a_column_meant_for_other_files_leaves_a_text_file_alone(read):
    assert read("a.txt", "Hi, there\nBye, now", column="text") == ["Hi, there", "Bye, now"]


def test_spaces_accents_and_stray_byte_order_marks_are_tidied(read):
    assert read("a.txt", " a \t b\u00a0c \n\ufeffcafe\u0301\n") == ["a b c", "café"]


def test_terminal_colour_codes_are_dropped(read):
    assert read("a.txt", "\x1b[1;32mIt ships today.\x1b[0m") == ["It ships today."]


def test_the_survey_counts_what_is_taught_and_what_is_skipped(saved):
    lines = [f"Line {number}" for number in range(12)]
    found = survey(saved("a.txt", "\n".join([*lines, "", " ", "\u200b", "ring\x07"])), Options(encoding="utf-8"))
    assert (found.format, found.column, found.count) == (Format.TEXT, None, 12)
    assert found.skipped == {Skip.EMPTY: 3, Skip.CONTROL: 1}
    assert list(found.preview) == lines[:10]


def test_the_digest_follows_the_sentences_and_not_the_file(saved):
    def digest(name, content):
        return survey(saved(name, content), Options()).checksum

    assert digest("a.txt", "one\ntwo\n") == digest("b.csv", "id,text\r\n1,one\r\n\r\n2,two")
    assert len({digest("a.txt", text) for text in ("one\ntwo", "two\none", "onetwo", "one\ntwo\ntwo")}) == 4


def test_a_long_file_is_handed_over_whole_and_in_order(read):
    lines = [f"This is line number {number}." for number in range(9000)]
    assert read("a.txt", "\r\n\r\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("parts", "joint"),
    [
        (["Mr. Lee paid $3.50, e.g. by card.", "He said “Thanks!”", "Was it enough?"], " "),
        (["他说：“好的。”", "真的吗？！", "我们明天发货。"], ""),
    ],
)
def test_a_long_paragraph_is_split_at_sentence_ends(read, parts, joint):
    assert read("a.txt", joint.join(parts * 60)) == parts * 60


def test_a_paragraph_within_the_limit_stays_whole(read):
    assert read("a.txt", "Hello. How are you?") == ["Hello. How are you?"]


@pytest.mark.parametrize(
    ("unit", "joint", "ending"), [("然后我们继续，", "", "，"), ("and so on,", " ", ","), ("words", " ", "words")]
)
def test_an_endless_sentence_is_cut_at_clauses_or_spaces(read, unit, joint, ending):
    text = joint.join([unit] * 400)
    pieces = read("a.txt", text)
    assert joint.join(pieces) == text
    assert all(piece.endswith(ending) and len(piece) <= 1000 for piece in pieces)


def test_text_with_no_pause_is_cut_at_the_limit(read):
    assert read("a.txt", "哈" * 30_000) == ["哈" * 1000] * 30
