"""A text's skip-grams, within the stated limits."""

from collections.abc import Iterator

from core.errors import Invalid, TooLarge, XiawenError
from core.study.skipgrams.positions import Gram, Positions
from core.text.tokens import Token, tokenise

MAX_TEXT_CHARS = 20_000
MAX_N = 100
MAX_SYMBOL_CHARS = 20
LEFT_SYMBOL, RIGHT_SYMBOL = "<s>", "</s>"


class Inspection:
    """`left` and `right` are the symbols to pad with, n - 1 times each; None pads nothing."""

    def __init__(
        self,
        text: str,
        n: int,
        k: int,
        left: str | None = None,
        right: str | None = None,
        custom_words: tuple[str, ...] = (),
    ) -> None:
        check_length(text, MAX_TEXT_CHARS)
        if n < 1 or k < 0:
            raise Invalid("n must be at least 1, and k at least 0.")
        self.asked_k = k
        self.words = tokenise(text, custom_words)
        # Any n is welcome where the answer is "none".
        if n > MAX_N and (n <= len(self.words) or left is not None or right is not None):
            raise TooLarge("A gram may have up to {limit} tokens. Choose a smaller n.", limit=MAX_N)
        before, after = _padding(left, n), _padding(right, n)
        self.tokens = [*before, *self.words, *after]
        self.unpadded = range(len(before), len(before) + len(self.words))
        self.positions = Positions(len(self.tokens), n, k)

    def texts(self, gram: Gram) -> list[str]:
        return [self.tokens[position].text for position in gram]

    def grams(self, offset: int, limit: int) -> Iterator[list[str]]:
        return map(self.texts, self.positions.slice(offset, limit))

    def note(self) -> XiawenError | None:
        """Why there are no grams, or why k was not used as given. It is worded like an error, to be translated."""
        positions = self.positions
        if not self.tokens:
            return XiawenError("The text has no tokens. Type a few words.")
        if not positions.total:
            return XiawenError(
                "There are none: a gram needs {n} tokens, and the text has only {length}. Lower n, or add padding.",
                n=positions.n,
                length=positions.length,
            )
        if self.asked_k == positions.k:
            return None
        if positions.n == 1:
            return XiawenError("A gram of one token has nothing to skip, so k makes no difference.")
        return XiawenError(
            "k = {asked} reaches past the end of the text, so it acts as k = {k}, the largest that fits.",
            asked=self.asked_k,
            k=positions.k,
        )


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise TooLarge(
            "The text has {length} characters, and the limit here is {limit}. Shorten it.",
            length=f"{len(text):,}",
            limit=f"{limit:,}",
        )


def _padding(symbol: str | None, n: int) -> list[Token]:
    if symbol is None:
        return []
    if not (0 < len(symbol) <= MAX_SYMBOL_CHARS and symbol.isprintable() and " " not in symbol):
        raise Invalid(
            "A padding symbol has 1 to {limit} characters and no space. Choose another.", limit=MAX_SYMBOL_CHARS
        )
    return [Token(symbol, "")] * (n - 1)  # It has no key, as no model counts it.
