"""Which column says who speaks, and which of its values are "me"."""

import re
from collections import Counter
from collections.abc import Sequence

from core.errors import Invalid
from core.importing.files.cells import as_key, name_words
from core.importing.files.columns import all_columns, listed, position, resolve, sample_of, sample_values
from core.importing.files.inputs import Options, split_me
from core.importing.files.table import Table, cell_at

_MOST_SPEAKERS = 50
_SPEAKER_NAMES = re.compile(
    r"(?:(?:message|msg|comment|user) )?(?:role|from|speaker|sender|author|who|sent by)(?: ?(?:name|type|role|id))?"
    r"|(?:消息|用[户戶])?(?:角色|身份|作者|(?:[发發][送言件信]|[说說][话話])[人者方])"
    r" ?(?:名[称稱]|姓名|昵称|类型|類型|id)?"
)
# These hold a speaker's name on the rows that somebody else wrote.
_ADDRESSEE_NAMES = re.compile(r"\b(?:to|recipient|receiver|assignee|owner)\b|接[收待]|收[件信]|[负負][责責]|[处處受]理")


def speaker_columns(tables: Sequence[Table]) -> list[str]:
    """Those with a usual name. The one with the fewest values comes first, as a role does before a person."""
    named = [name for name in all_columns(tables) if _SPEAKER_NAMES.fullmatch(name_words(name))]
    sizes = {name: len(set(sample_of(name, tables))) for name in named}
    return sorted(filter(sizes.get, named), key=lambda name: (sizes[name] == 1, sizes[name]))


def common_speakers(column: str | None, tables: Sequence[Table]) -> list[str]:
    """Commonest first, each as it is first spelled."""
    spellings: dict[str, str] = {}
    values = filter(str.isprintable, sample_of(column, tables) if column else ())
    counts = Counter(spellings.setdefault(as_key(value), value) for value in values)
    return [value for value, _ in counts.most_common(_MOST_SPEAKERS)]


def my_values(options: Options, tables: Sequence[Table], text_column: str) -> dict[str, set[str]]:
    """The values that make a row mine, by column. Any one is enough."""
    mine: dict[str, set[str]] = {}
    names, filters = split_me(options)
    for column, value in filters:
        if (name := resolve(column, tables)) is None:
            raise Invalid(
                "{file} has no column “{column}” to say who speaks: use one of {columns}.",
                column=column,
                columns=listed(all_columns(tables)),
            )
        mine.setdefault(name, set()).add(as_key(value))
    found = {who: _columns_with(who, tables, text_column) for who in names}
    # A speaker may first appear below the rows that were sampled.
    likely = speaker_columns(tables) or [*mine, *(name for columns in found.values() for name in columns)]
    for who, columns in found.items():
        if not columns and not likely:
            raise Invalid(
                "No column of {file} plainly says who speaks, and “{who}” is not in its first rows: "
                "name the speaker as column=value, such as {examples}.",
                who=who,
                examples=sample_values(tables, [name for name in all_columns(tables) if name != text_column])
                or "role=agent",
            )
        for name in columns or likely:
            mine.setdefault(name, set()).add(as_key(who))
    return mine


def has_value(column: str, who: str, tables: Sequence[Table]) -> bool:
    return as_key(who) in map(as_key, sample_of(column, tables))


def _columns_with(who: str, tables: Sequence[Table], text_column: str) -> list[str]:
    named = speaker_columns(tables)
    if found := [name for name in named if has_value(name, who, tables)]:
        return found
    found = [
        name
        for name in all_columns(tables)
        if name != text_column
        and has_value(name, who, tables)
        and not _ADDRESSEE_NAMES.search(name_words(name))
        and (not named or any(_sorts_speakers(name, who, speaker, tables) for speaker in named))
    ]
    if len(found) > 1:
        raise Invalid(
            "“{who}” is in several columns of {file}: name the speaker as one of {examples}.",
            who=who,
            examples=listed([f"{name}={who}" for name in found]),
        )
    return found


def _sorts_speakers(column: str, who: str, speaker_column: str, tables: Sequence[Table]) -> bool:
    """Whether the value marks some speakers and not others. The name of a ticket's agent is on both sides' rows."""
    sides: dict[bool, set[str]] = {True: set(), False: set()}
    for table in tables:
        at, speaker_at = position(column, table), position(speaker_column, table)
        if at is not None and speaker_at is not None:
            for cells in table.sample:
                sides[as_key(cell_at(cells, at)) == as_key(who)].add(cell_at(cells, speaker_at))
    return all(sides.values()) and sides[True].isdisjoint(sides[False])
