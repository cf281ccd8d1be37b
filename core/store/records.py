"""A sentence as it is stored: its text, how it was cut, and where it came from."""

from enum import IntEnum

from msgspec import Struct, json
from msgspec.structs import astuple, replace

from core.ranking.details import details_of
from core.ranking.wordlists import UNFIT
from core.store.models import Model
from core.text.cut import Cut, cut_line


class Trust(IntEnum):
    GUARDED = 1  # offered as far as other conversations agree
    APPROVED = 2  # offered as it is
    VISITOR = 3  # offered as it is, but its repeats may count once
    WITHHELD = 4  # a visitor's, with an obscenity: counted, and never offered


class Origin(Struct, array_like=True, frozen=True):
    """All that the guard and the search for replies need. It is stored, so that forgetting takes the same away."""

    trust: Trust
    voice: str  # a digest of the conversation, or of where the visitor was
    cues: str = ""  # of what was said before it: see core/ranking/cues.py
    details: tuple[int, ...] = ()  # places among the cut's keys


class Record(Struct, array_like=True, frozen=True):
    text: str
    author: str  # a digest; empty for an import
    import_id: str  # the import that brought it, if any
    cut: Cut
    origin: Origin | None = None  # None for the owner's own sentences, and for plain lines of ordinary words

    @property
    def is_withheld(self) -> bool:
        return self.origin is not None and self.origin.trust is Trust.WITHHELD


Stored = tuple[int, Record]
decode_record = json.Decoder(Record).decode


def encode_record(record: Record) -> str:
    """One with no origin is written as format 1 wrote it: a removal must find the very text that is stored."""
    return json.encode(record if record.origin else astuple(record)[:-1]).decode()


def make_record(model: Model, line: str, author: str = "", import_id: str = "", origin: Origin | None = None) -> Record:
    """`line` has passed `clean_sentence`, and `author` is a digest."""
    return with_origin(Record(line, author, import_id, cut_line(line, model.custom_words)), origin, model)


def with_origin(record: Record, origin: Origin | None, model: Model) -> Record:
    """Fills in the parts of the origin that follow from the record's words."""
    if origin is None:
        return record
    if origin.trust in (Trust.VISITOR, Trust.WITHHELD):
        return replace(record, origin=replace(origin, trust=Trust.WITHHELD if is_unfit(record) else Trust.VISITOR))
    return replace(record, origin=replace(origin, details=details_of(record.cut, model.custom_words)))


def is_unfit(record: Record) -> bool:
    """jieba may cut a Chinese obscenity in two, and an English one may be half of a hyphenated word."""
    keys = record.cut.keys
    joined = ("".join(keys[at : at + length]) for length in (2, 3) for at in range(len(keys)) if not keys[at].isascii())
    parts = (part for key in keys for part in key.removesuffix("'s").split("-"))
    return not (UNFIT.isdisjoint(parts) and UNFIT.isdisjoint(joined))
