"""Names every Redis key. Braces pick the cluster slot: one for a model, and one for a person."""

import hashlib
import re
from functools import lru_cache, partial

SENTENCES_A_PAGE = 128
ID_LENGTH = 16
AUTHORS, CONVERSATIONS, CUES = "by:", "talk:", "cue:"
_OWNERS = re.compile(r":\{(ID)\}:(?:(ID):)?".replace("ID", f"[0-9a-f]{{{ID_LENGTH}}}"))


def credential_hash(secret: str) -> str:
    """Stands for a credential in a field's name, so that the time a look-up takes says nothing of it."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()[:32]


def digest(*parts: str) -> str:
    """A short hash, which stands for users' text in a key's name."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=ID_LENGTH // 2).hexdigest()


class ModelKeys:
    """Keyed by the model's id, so that a new model of the same name inherits nothing."""

    def __init__(self, prefix: str, model_id: str) -> None:
        self.base = base = f"{prefix}:{{{model_id}}}:"
        self.totals = base + "totals"  # hash; it exists for as long as the model takes writes
        self.words = base + "words"  # sorted set: word by minus its count
        self.alphabet = base + "alphabet"  # sorted set: the words, in order
        self.ends = base + "ends"  # hash: how often each word had no follower
        self.imports = base + "imports"  # hash: what each import was to teach
        # These take a word, a letter, a digest or a number at their end.
        self.followers = base + "next:"  # hash: the raw bigram counts of one word
        self.ranked = base + "rank:"  # sorted set: the same by minus their count, for words with many followers
        self.initials = base + "initial:"  # sorted set: word by minus the number of words that it follows
        self.spellings = base + "form:"  # sorted set: form by minus its count
        self.runs = base + "run:"  # sorted set: runs of units, in order
        self.sentences = base + "text:"  # hash: one page of sentences
        self.authors = base + AUTHORS  # sorted set: one author's sentence ids
        self.conversations = base + CONVERSATIONS  # sorted set: one conversation's sentence ids
        self.cues = base + CUES  # sorted set: the ids of the replies that one cue came before
        # Hash: where the counts of one word's followers come from. With no word, where the words' own counts do.
        self.provenance = base + "from:"
        self.voices = base + "voice:"  # hash: how often one voice had each word; with a + after it, each pair
        # These take the name of a job, such as an import's id.
        self.ledger = base + "ledger:"  # hash: how much of one request or import has been applied
        self.lease = base + "lease:"  # exists while a process works on that ledger
        self.queue = base + "queue:"  # hash: what an import has yet to teach, in compressed blocks by their offset


class PersonKeys:
    """One person's data in one model."""

    def __init__(self, prefix: str, person_digest: str, model_id: str) -> None:
        self.base = base = f"{prefix}:{{{person_digest}}}:{model_id}:"
        self.messages = base + "messages"  # list, oldest first
        self.history = base + "history"  # string: a line for each learned message
        self.hidden = base + "hidden"  # string: a line for each suggestion never to be offered
        self.once = base + "once:"  # string: shows that the message with this Idempotency-Key was stored


class Keyspace:
    def __init__(self, prefix: str) -> None:
        self.prefix = prefix
        self.registry = f"{prefix}:registry"  # hash: the format version, models and credentials
        self.restoring = f"{prefix}:restoring"  # exists while a process writes staged models
        self.erasures = f"{prefix}:erasures"  # hash: marks that erased text may still be in the files
        # One cluster slot holds all rate counters, so that one script can charge a person and an address.
        self.limits = f"{prefix}:{{limits}}:"
        self.receipt = f"{prefix}:reply:"  # string: the answer to a request that may be retried
        self.model = lru_cache(maxsize=256)(partial(ModelKeys, prefix))

    def person(self, person: str, model_id: str) -> PersonKeys:
        return PersonKeys(self.prefix, digest(person), model_id)

    def owners(self, key: str) -> tuple[str, str] | None:
        """The model id and person's digest in a key. The digest is empty in a model's own key."""
        found = _OWNERS.match(key, len(self.prefix)) if key.startswith(self.prefix) else None
        return found and ((found[2], found[1]) if found[2] else (found[1], ""))

    def patterns(self, model_id: str) -> tuple[str, str]:
        """Match a model's own keys, and everybody's personal keys in it."""
        return self.model(model_id).base + "*", PersonKeys(self.prefix, "?" * ID_LENGTH, model_id).base + "*"
