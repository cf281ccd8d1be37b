"""The two steps of an import from a page. Each reads the files anew, so nothing is kept between them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from core.errors import Conflict, Invalid
from core.importing import jobs
from core.importing.checked import check_files, part_of
from core.importing.files.cells import as_key
from core.importing.files.inputs import InputFile, Options
from core.importing.files.reader import Layout, Survey, layout, survey
from core.importing.planning import plan
from core.ranking.details import details_of
from core.store import Model, Store
from core.store.imports import Part
from core.store.jobs import Progress
from core.text.cut import cut_line
from core.text.tokens import tokenise


class Speaker(NamedTuple):
    """Somebody who may be "me"."""

    name: str
    who: str  # as `Options.me` takes it
    is_me: bool


class ShownToken(NamedTuple):
    text: str
    is_secret: bool
    is_detail: bool


class Look(NamedTuple):
    """What one file would teach, or why it cannot."""

    name: str
    options: Options
    layout: Layout | None
    survey: Survey | None = None
    part: Part | None = None
    problem: Invalid | None = None

    @property
    def speakers(self) -> list[Speaker]:
        """Those of the file's first rows, and then any other that the owner has named."""
        named = {as_key(who): who for who in self.options.me}
        listed = []
        if self.layout:
            for name in self.layout.speakers:
                who = f"{self.layout.speaker_column}={name}"
                ticked, typed = named.pop(as_key(who), None), named.pop(as_key(name), None)
                listed.append(Speaker(name, who, bool(ticked or typed)))
        return listed + [Speaker(who, who, True) for who in named.values()]

    @property
    def mixes_speakers(self) -> bool:
        """Whether several people's turns would be learned, with none of them chosen."""
        if self.options.me or not self.layout or len(self.layout.speakers) < 2:
            return False
        return self.layout.speaker_column not in dict(self.options.where)


def shown_tokens(sentence: str, custom_words: tuple[str, ...]) -> list[ShownToken]:
    """As a model with these custom words would cut it and guard it."""
    details = details_of(cut_line(sentence, custom_words), custom_words)
    tokens = tokenise(sentence, custom_words)
    return [ShownToken(token.text, not token.key, place in details) for place, token in enumerate(tokens)]


def preview(store: Store, options: list[Options], files: Sequence[InputFile]) -> Iterator[list[Look]]:
    yield list(map(_look, files, options))


def teach(
    store: Store,
    into: Model | str,
    options: list[Options],
    force: bool,
    approved: bool,
    once: str | None,
    files: Sequence[InputFile],
) -> Iterator[Progress]:
    """`into` is a model, or the name of a new one, which is made only once the files have passed."""
    with check_files(zip(files, options, strict=True)) as checked:
        model = store.models.create(into) if isinstance(into, str) else into
        planned = plan(store, model, checked.parts, force, once, approved)
        if planned.record is None:
            raise Conflict("{model} has had this text already, so nothing was changed.", model=model.name)
        yield from jobs.teach(store, model, checked, planned)


def _look(file: InputFile, options: Options) -> Look:
    try:
        found = survey(file, options)
    except Invalid as problem:
        with suppress(Invalid):
            return Look(file.name, options, layout(file, options), problem=problem)
        return Look(file.name, options, None, problem=problem)
    return Look(file.name, options, found, found, part_of(file, options, found))
