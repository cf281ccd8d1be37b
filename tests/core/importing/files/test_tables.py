import datetime

import pytest

from core.errors import Invalid
from core.importing.files.columns import ColumnNeeded
from core.importing.files.inputs import Format, Options, Skip, parse_filter
from core.importing.files.reader import survey

HELLO, WHERE = BOTH = ["Hello, can I help?", "Where is my order?"]
CHAT = f'id,Role,Text\n1,Agent,"{HELLO}"\n2,user,{WHERE}\n3,bot,Please wait.\n'


@pytest.mark.parametrize(
    "content",
    [
        f'id,text\n1,"{HELLO}"\n2,{WHERE}',
        f"ID;TEXT \r\n1;{HELLO}\r\n;\r\n2;{WHERE}\r\n",
        f"id\ttext\n1\t{HELLO}\n2\t{WHERE}",
        f"id|messageText\n1|{HELLO}\n2|{WHERE}",
        f"编号，内容\n1，{HELLO}\n2，{WHERE}",
        f"sep=*\nid*text\n1*{HELLO}\n2*{WHERE}",
        f'id, text\n1, "{HELLO}"\n2, {WHERE}',
        f'id,text\n1,"Hello,\r\ncan I help?"\n2,{WHERE}',
        f'Messages,,\nExported by,Ann,\n,,\nid,time,text\n1,9:05,"{HELLO}"\n2,9:06,{WHERE}',
        f'id,text\n1,"{HELLO}"\nid,text\n2,{WHERE}\n3,#N/A',
        f',text\n0,"{HELLO}"\n1,{WHERE}',
        f'ticket,who,said\n1,Ann Lee,"{HELLO}"\n2,Bo,{WHERE}',
        f'id,replies,body\n1,4,"{HELLO}"\n2,0,{WHERE}',
        f'1,2026-03-01,"{HELLO}"\n2,2026-03-02,{WHERE}',
    ],
)
@pytest.mark.parametrize("name", ["a.CSV", "-"])
def test_the_text_column_is_found_however_the_table_was_saved(read, name, content):
    if name == "-" and content.startswith("1,"):
        # With no name and no header, nothing tells a table from lines of chat.
        assert read(name, content, column="C") == BOTH
    else:
        assert read(name, content) == BOTH


@pytest.mark.parametrize(
    "content",
    [f"text\n{HELLO}\n{WHERE}", f'text\n"{HELLO}"\n{WHERE}', f"{HELLO}\n{WHERE}", f"March\n\n内容\n{HELLO}\n{WHERE}"],
)
def test_one_column_is_read_whole(read, content):
    assert read("a.csv", content) == BOTH


@pytest.mark.parametrize("remark", ["Good question", "没问题"])
def test_a_remark_that_ends_like_a_column_name_is_no_header(read, remark):
    assert read("a.csv", f"{remark}\n{WHERE}") == [remark, WHERE]
    assert read("a.csv", f"1,agent,{WHERE}\n2,user,{remark}\n3,agent,{WHERE}", column="3") == [WHERE, remark, WHERE]


def test_a_comma_in_every_sentence_makes_no_second_column(read):
    assert read("a.csv", f"{HELLO}\nWell, yes.") == [HELLO, "Well, yes."]


def test_excels_unicode_text_is_a_table(read):
    assert read("a.txt", f"no\ttext\r\n1\t{HELLO}\r\n2\t{WHERE}".encode("utf-16")) == BOTH


def test_quotes_in_an_unquoted_tabbed_file_stay(read):
    assert read("a.tsv", 'id\ttext\n1\t"Fine" she said\n2\tBye') == ['"Fine" she said', "Bye"]


@pytest.mark.parametrize("names", [("question", "answer"), ("before", "after"), ("message", "reply")])
def test_two_columns_of_text_need_a_choice(read, names):
    content = f"id;{names[0]};{names[1]}\n1;{WHERE};{HELLO}"
    with pytest.raises(ColumnNeeded) as refusal:
        read("a.csv", content)
    assert refusal.value.columns == ("id", *names)
    for choice in (names[1].upper(), "3", "c"):
        assert read("a.csv", content, column=choice) == [HELLO]


@pytest.mark.parametrize("name", ["a.csv", "-"])
def test_an_unknown_column_is_refused_with_the_real_ones(read, name):
    with pytest.raises(ColumnNeeded, match=r"no column “txet”.*id, Role, Text"):
        read(name, CHAT, column="txet")


def test_filters_are_any_of_a_columns_values_and_all_of_the_columns(read):
    assert read("a.csv", CHAT, where=(parse_filter("role = AGENT"),)) == [HELLO]
    assert read("a.csv", CHAT, where=(("role", "agent"), ("role", "user"))) == BOTH
    assert read("a.csv", CHAT, where=(("role", "agent"), ("role", "user"), ("id", "2"))) == [WHERE]


def test_a_filter_that_cannot_work_says_why(read):
    with pytest.raises(Invalid, match="such as Role=Agent, Role=user"):
        read("a.csv", CHAT, where=(("role", "staff"),))
    with pytest.raises(Invalid, match="no column “role” to filter by"):
        read("a.txt", "Hello\nBye", where=(("role", "agent"),))
    with pytest.raises(Invalid, match="column=value"):
        parse_filter("agent")


def test_the_survey_describes_a_table(saved):
    found = survey(saved("a.csv", f"Chats\n\n{CHAT}4,agent,\n"), Options(where=(("role", "agent"),)))
    assert (found.format, found.encoding, found.column) == (Format.CSV, "UTF-8", "Text")
    assert tuple(found.columns) == ("id", "Role", "Text")
    assert found.skipped == {Skip.TITLE: 1, Skip.FILTERED: 2, Skip.EMPTY: 1}


@pytest.mark.parametrize("name", ["a.XLSX", "-"])
def test_a_workbook_is_read_below_its_title(read, workbook, name):
    day = datetime.date(2026, 3, 1)
    rows = [["Chats"], [], [None, "when", "内容"], [None, day, "Hello,_x000D_\ncan I help?"], [], [None, day, WHERE]]
    assert read(name, workbook(chats=rows)) == BOTH


def test_every_visible_sheet_with_the_column_is_read(saved, workbook):
    content = workbook(
        cover=[["These are the replies of this year."]],
        march=[["id", "text"], [1, HELLO]],
        blank=[],
        hidden=[["text"], ["Not for anyone to see."]],
        april=[["TEXT", "id"], [WHERE, 2]],
    )
    found = survey(saved("a.xlsx", content), Options())
    assert (list(found.preview), found.sheets, found.encoding) == (BOTH, ("march", "april"), None)
    assert found.skipped == {Skip.OTHER_SHEET: 1}


def test_sheets_that_disagree_need_a_choice(read, workbook):
    content = workbook(one=[["text"], [HELLO]], two=[["reply"], [WHERE]])
    with pytest.raises(ColumnNeeded):
        read("a.xlsx", content)
    assert read("a.xlsx", content, column="reply") == [WHERE]


@pytest.mark.parametrize(
    "content",
    [
        f'{{"id": 1, "text": "{HELLO}"}}\n\n{{"Text": "{WHERE}", "tags": ["a"]}}\n{{"text": null}}',
        f'"{HELLO}"\n"{WHERE}"',
        f'{{"message": {{"id": 1, "body": "{HELLO}"}}}}\n{{"message": {{"body": "{WHERE}"}}}}',
        f'[{{"text": "{HELLO}"}}, {{"text": "{WHERE}"}}]',
        f'{{"messages": [{{"role": "assistant", "content": "{HELLO}"}}, {{"role": "user", "content": "{WHERE}"}}]}}',
    ],
)
def test_json_lines_may_be_records_strings_or_conversations(read, content):
    assert read("a.jsonl", content) == BOTH


def test_json_numbers_and_booleans_can_be_filtered_by(read):
    content = f'{{"n": 1, "ok": true, "text": "{HELLO}"}}\n{{"n": 1, "ok": false, "text": "{WHERE}"}}'
    assert read("-", content, where=(("n", "1"), ("ok", "true"))) == [HELLO]
