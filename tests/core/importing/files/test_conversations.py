import json

import pytest

from core.errors import Invalid
from core.importing.files import conversations, digests
from core.importing.files.inputs import Options
from core.importing.files.reader import layout, survey
from core.text.turns import CONTEXT_TURNS, Line, Turn

ROWS = "7,customer,Where is it?\n8,customer,Can I pay?\n7,Agent,On its way.\n8,agent,Of course.\n7,bot,Rate us!\n"
LOG = "ticket,role,text\n" + ROWS
ASKED = [(Turn(False, "Where is it?"),), (Turn(False, "Can I pay?"),)]
ME = ("agent",)


def record(*texts, **keys):
    turns = [{"role": ("user", "agent")[at % 2], "content": text} for at, text in enumerate(texts)]
    return json.dumps({**keys, "messages": turns}) + "\n"


def ids(lines):
    return [line.conversation for line in lines]


@pytest.mark.parametrize(
    "header",
    ["ticket,role,text", "ConversationID,From,Body", "会话ID,发送人,内容", "工单号,角色,内容", "chat id,side,text"],
)
def test_interleaved_conversations_keep_their_own_turns(read_lines, header):
    first, second = read_lines("a.csv", f"{header}\n{ROWS}", me=ME)
    assert (first.text, second.text, [first.before, second.before]) == ("On its way.", "Of course.", ASKED)
    assert "" != first.conversation != second.conversation


def test_several_speakers_are_me(read):
    assert read("a.csv", LOG, me=("BOT", "role = agent")) == ["On its way.", "Of course.", "Rate us!"]


def test_with_no_conversations_the_context_is_the_rows_above(read_lines):
    content = "id,role,text\n" + "".join(f"{n},user,Line {n}.\n" for n in range(300)) + "300,agent,Yes."
    above = tuple(Turn(False, f"Line {n}.") for n in range(300 - CONTEXT_TURNS, 300))
    assert read_lines("a.csv", content, me=ME) == [Line("Yes.", "", above)]


def test_a_filtered_row_is_no_context_and_changes_no_digest(read_lines):
    kept = read_lines("a.csv", LOG, me=ME, where=(("role", "agent"),))
    assert [line.before for line in kept] == [(), ()]
    assert ids(kept) == ids(read_lines("a.csv", LOG, me=ME)) == ids(read_lines("a.csv", LOG))[:2]


def test_a_digest_is_the_same_in_another_export_and_not_in_another_conversation(read_lines):
    known = ids(read_lines("a.csv", LOG, me=ME))[1]
    later = "role;body;thread\ncustomer;Can I pay?;8\nagent;Of course.;8\nagent;Done.;8"
    assert ids(read_lines("b.csv", later, me=ME)) == [known, known]
    assert known not in ids(read_lines("b.csv", later.replace("pay", "leave"), me=ME))


@pytest.mark.parametrize("name", ["id", "message_id", "ticket_message_id", "chat_id", "thread", "消息ID"])
def test_a_column_that_numbers_messages_is_not_the_conversation(read_lines, name):
    assert ids(read_lines("a.csv", f"{name},role,text\n1,user,Is it in?\n2,agent,Yes it is.")) == ["", ""]


def test_a_busy_log_is_told_from_one_that_numbers_its_messages(read_lines):
    def log(conversations):
        return "thread,role,text\n" + "".join(f"{n % conversations},agent,It is {n}.\n" for n in range(1000))

    assert len(set(ids(read_lines("a.csv", log(500))))) == 500
    assert set(ids(read_lines("a.csv", log(999)))) == {""}


@pytest.mark.parametrize("missing", ["", "N/A", "NaN", "#REF!"])
def test_a_missing_id_starts_no_conversation(read_lines, missing):
    content = f"ticket,role,text\n{missing},user,Is it in?\n7,agent,Yes it is.\n{missing},agent,It has left."
    assert len(set(ids(read_lines("a.csv", content))) - {""}) == 1


def test_a_blank_id_continues_the_conversation_above(read_lines):
    content = "ticket,role,text\n7,user,Where is it?\n,agent,Here.\n8,user,Can I pay?\nticket,role,text\n,agent,Yes."
    assert [line.before for line in read_lines("a.csv", content, me=ME)] == ASKED


def test_identical_records_are_different_conversations_in_every_export(read_lines):
    same = record("Hi", "Hello")
    first = ids(read_lines("a.jsonl", same * 2, me=ME))
    assert len(set(first)) == 2
    assert ids(read_lines("b.jsonl", record("Bye", "Bye") + same * 2, me=ME))[1:] == first


@pytest.mark.parametrize(("key", "column"), [("ticket_id", None), ("ref", "ref")])
def test_records_with_one_id_are_one_conversation(read_lines, key, column):
    content = record("Hi", "Hello", **{key: 1}) + record("Bye", "See you", **{key: 1})
    assert len(set(ids(read_lines("a.jsonl", content, me=ME, conversation=column)))) == 1


@pytest.mark.parametrize("content", ['["Hi", "Bye"]', '{"sentences": ["Hi", "Bye"]}', '{"text": "Hi"}\n"Bye"'])
def test_a_list_of_sentences_is_no_conversation(read_lines, content):
    assert read_lines("a.json", content) == [Line("Hi"), Line("Bye")]


def test_a_row_with_both_sides_is_a_conversation(read_lines):
    content = "answer,question\nOn its way.,Where is it?\nOf course.,Can I pay?"
    lines = read_lines("a.csv", content, me=("Answer",))
    assert ([line.before for line in lines], len(set(ids(lines)))) == (ASKED, 2)
    assert [line.before for line in read_lines("a.csv", content, me=("question",))] == [(), ()]


def test_running_out_of_room_loses_context_but_splits_no_conversation(read_lines, monkeypatch):
    monkeypatch.setattr(conversations, "_MAX_OPEN_SIZE", 200)
    monkeypatch.setattr(digests, "MOST_REMEMBERED", 1)
    lines = read_lines("a.csv", LOG, me=("agent", "customer"))
    assert ids(lines) == ids(lines)[:2] * 2
    assert not any(line.before for line in lines)


def test_the_survey_describes_both_sides(saved):
    found = survey(saved("a.csv", LOG), Options(me=ME))
    assert (found.count, found.their_turns, found.conversations, found.conversation_column) == (2, 3, 2, "ticket")
    seen = layout(saved("a.csv", LOG), Options())
    assert (seen.speaker_column, seen.speakers) == ("role", ["customer", "Agent", "bot"])


def test_the_checksum_covers_the_other_side_only_with_me(saved):
    def checksum(name, content, **options):
        return survey(saved(name, content), Options(**options)).checksum

    assert checksum("a.csv", LOG, where=(("role", "agent"),)) == checksum("a.txt", "On its way.\nOf course.")
    assert checksum("a.csv", LOG, me=ME) != checksum("a.csv", LOG.replace("pay", "go"), me=ME)


def test_rival_conversation_columns_need_a_choice_only_with_me(read_lines):
    content = "session,ticket,role,text\n1,7,user,Is it in?\n1,7,agent,Yes it is.\n2,7,agent,It has left."
    with pytest.raises(Invalid, match="Any of session, ticket"):
        read_lines("a.csv", content, me=ME)
    assert len(set(ids(read_lines("a.csv", content, me=ME, conversation="A")))) == 2
    assert len(set(ids(read_lines("a.csv", content)))) == 1


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", "Hello\nBye", {"me": ME}, "plain text"),
        ("a.csv", LOG, {"me": ("staff",)}, "“staff”.*role=customer"),
        ("a.csv", LOG, {"me": ("rol=agent",)}, "“rol”.*ticket, role, text"),
        ("a.csv", LOG, {"conversation": "text"}, "“text”.*ticket, role"),
        ("a.csv", "side,text\nin,Is it in?", {"me": ME}, "such as side=in"),
        ("a.csv", "x,y,text\nAnn,Bo,Is it in?\nBo,Ann,Yes.", {"me": ("Ann",)}, "x=Ann, y=Ann"),
        ("a.csv", "from,to,text\nBo,Ann,Is it in?\nCy,Di,Is it?", {"me": ("Ann",)}, "from=Bo"),
        ("a.csv", "role,staff,text\nuser,Ann,Is it in?\nagent,Ann,Yes.", {"me": ("Ann",)}, "role=user"),
    ],
)
def test_a_side_that_cannot_be_found_is_refused(read, name, content, options, message):
    with pytest.raises(Invalid, match=message):
        read(name, content, **options)
