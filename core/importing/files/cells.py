"""What a cell looks like: a column's name, a number or code, or something that a person wrote."""

import re
from collections.abc import Callable, Sequence

from core.text.folding import normalise

_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]{{1,2}}|[^\W\d_{_HAN}]+")
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_MARK = re.compile(r"[,!?，。！？…]|\.$")
_CODE = re.compile(
    r"(?=.*[\d@])[!-~]+|https?://\S+|[\d\s年月日时時分秒上下午:/.,+-]+(?:[ap]m|utc|gmt|z)?"
    r"|(?:\d+ )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d[\d\s:,]*(?:[ap]m)?",
    re.IGNORECASE,
)
_NAME_BREAK = re.compile(r"[\s_.-]+|(?<=[a-z])(?=[A-Z])")
_MAX_NAME_CHARS = 60

# A name counts by its ending, so `message_text` and 消息内容 name text, and `message_id` does not.
_TEXT_NAMES = re.compile(
    r"(?:^| )(?:text|sentence|message|msg|content|body|utterance)s?$"
    r"|(?:[内內]容|文本|文字|正文|句子|消息|訊息|话术|話術)$"
)
_TURN_NAMES = re.compile(
    r"(?:^| )(?:reply|replies|(?:response|answer|question|prompt|completion|comment|phrase)s?)$"
    r"|(?:回[复覆復答]|答案|问题|問題|留言|评论|評論|常用[语語])$"
)
_DETAIL_NAMES = re.compile(
    r"(?:^| )(?:id|index|date|time|timestamp|role|speaker|sender|author|name|label|category|type|status|lang|language)$"
    r"|(?:[编編序单單][号號]|日期|时间|時間|角色|姓名|昵称|发送[人者]|分类|分類|类型|類型|状态|狀態)$"
)


def as_key(text: str) -> str:
    """The form in which names and filter values are compared: case, width and stray spaces do not count."""
    return " ".join(normalise(text).casefold().split()).rstrip(".:。")


def names_text(name: str) -> bool:
    return bool(_TEXT_NAMES.search(name_words(name)))


def names_turn(name: str) -> bool:
    """Whether the name is of one side of an exchange, whose other side may be the text that is wanted."""
    return bool(_TURN_NAMES.search(name_words(name)))


def names_detail(name: str) -> bool:
    return bool(_DETAIL_NAMES.search(name_words(name)))


def is_known_name(cell: str) -> bool:
    return names_text(cell) or names_turn(cell) or names_detail(cell)


def is_bare_name(cell: str) -> bool:
    """A known name that cannot be a short remark, as "Good question" and 没问题 are."""
    if cell.isascii() or cell.endswith(("内容", "內容", "文本", "话术", "話術")):
        return " " not in cell and is_known_name(cell)
    return any(names.fullmatch(as_key(cell)) for names in (_TEXT_NAMES, _TURN_NAMES, _DETAIL_NAMES))


def is_code(cell: str) -> bool:
    """A number, date, identifier or address."""
    return not _LETTER.search(cell) or bool(_CODE.fullmatch(cell[:200]))


def is_label(cell: str) -> bool:
    """A few words with no sentence punctuation: a name or a category."""
    return (
        len(cell) <= _MAX_NAME_CHARS
        and 0 < len(_WORD.findall(cell)) <= 3
        and not _SENTENCE_MARK.search(cell)
        and not cell[0].isdigit()
    )


def is_prose(cell: str) -> bool:
    return not is_code(cell) and not is_label(cell)


def mostly(test: Callable[[str], bool], cells: Sequence[str]) -> bool:
    return sum(map(test, cells)) * 2 > len(cells)


def name_words(name: str) -> str:
    return as_key(_NAME_BREAK.sub(" ", name)) if is_label(name) else ""
