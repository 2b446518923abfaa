"""A model's tokenizer, with its vocabulary left on disk.

Loading one of the large vocabularies takes a second and hundreds of megabytes. But a text can use only the pieces
that occur in it, so a tokenizer that is given just those splits it in the same way.
"""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock
from tokenizers import Tokenizer, models

LARGE = 100_000
WORDS_REMEMBERED = 1500
# One JSON value each way: the thread would queue for Python's lock again after every row.
LOOK_UP = (
    "SELECT json_group_array(json_array(piece, pieces.id, score)) FROM json_each(?) CROSS JOIN pieces ON piece = value"
)
Pieces = dict[str, tuple[int, float]]
"""Maps a subword piece to its token id and its score."""
Texts = Sequence[tuple[str, str | None]]
"""Texts to encode, as (text, paired text or None)."""


class Tokens(NamedTuple):
    ids: list[int]
    type_ids: list[int]


Encoder = Callable[[Texts], list[Tokens]]


def encoder_in(folder: Path, max_tokens: int) -> Encoder:
    if not (folder / "pieces.db").exists():
        with FileLock(folder / "pieces.lock"):
            _store(folder / "tokenizer.json", folder / "pieces.db")
    pieces = sqlite3.connect(folder / "pieces.db", check_same_thread=False)
    (size,) = pieces.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()
    # SQLite reads the missing end of its last page as zeros.
    if (folder / "pieces.db").stat().st_size < size:
        raise EOFError
    if facts := pieces.execute("SELECT facts FROM frame").fetchone():
        return _OnDisk(pieces, json.loads(facts[0]), max_tokens)
    pieces.close()
    return whole(Tokenizer.from_file(str(folder / "tokenizer.json")), max_tokens)


def whole(tokenizer: Tokenizer, max_tokens: int) -> Encoder:
    tokenizer.no_padding()
    tokenizer.enable_truncation(max_tokens)
    # A "[SEP]" that someone types is text.
    tokenizer.encode_special_tokens = True
    return lambda texts: [Tokens(one.ids, one.type_ids) for one in (tokenizer.encode(*text) for text in texts)]


class _OnDisk:
    def __init__(self, pieces: sqlite3.Connection, facts: dict[str, Any], max_tokens: int) -> None:
        self._pieces, self._facts, self._max_tokens = pieces, facts, max_tokens
        self._frame = Tokenizer.from_str(facts["frame"])
        self._one_reader = threading.Lock()
        self._always = self._look_up(facts["always"])
        self._known: dict[str, Pieces] = {}

    def __call__(self, texts: Texts) -> list[Tokens]:
        normalised = (self._frame.normalizer.normalize_str(part) for text in texts for part in text if part)
        words = {word for part in normalised for word, _ in self._frame.pre_tokenizer.pre_tokenize_str(part)}
        found = self._pieces_of(words)
        tokenizer = Tokenizer(self._model(found))
        for step in ("normalizer", "pre_tokenizer", "post_processor"):
            setattr(tokenizer, step, getattr(self._frame, step))
        tokenizer.enable_truncation(self._max_tokens)
        ids, encoded = [number for number, _ in found.values()], []
        for encoding in (tokenizer.encode(*text) for text in texts):
            # The tokens put around a text have their true ids already.
            marked = zip(encoding.ids, encoding.special_tokens_mask, strict=True)
            encoded.append(Tokens([one if added else ids[one] for one, added in marked], encoding.type_ids))
        return encoded

    def _pieces_of(self, words: set[str]) -> Pieces:
        with self._one_reader:
            if len(self._known) > WORDS_REMEMBERED:
                self._known.clear()
            if new := {word: {*self._within(word)} for word in words if word not in self._known}:
                held = self._look_up([*set().union(*new.values())])
                self._known |= {word: {one: held[one] for one in own if one in held} for word, own in new.items()}
            return self._always | {piece: both for word in words for piece, both in self._known[word].items()}

    def _within(self, word: str) -> Iterator[str]:
        longest, prefix = self._facts["longest"], self._facts["model"].get("continuing_subword_prefix", "")
        if len(word) > self._facts["model"].get("max_input_chars_per_word", len(word)):
            return
        for start in range(len(word)):
            for end in range(start + 1, min(start + longest, len(word)) + 1):
                yield prefix + word[start:end] if start else word[:end]

    def _look_up(self, wanted: list[str]) -> Pieces:
        (rows,) = self._pieces.execute(LOOK_UP, (json.dumps(wanted),)).fetchone()
        return {piece: (number, float(score)) for piece, number, score in json.loads(rows)}

    def _model(self, found: Pieces) -> Any:
        options = dict(self._facts["model"])
        if options.pop("type") == "WordPiece":
            return models.WordPiece({piece: place for place, piece in enumerate(found)}, **options)
        unknown = [*found].index(self._facts["always"][0])
        return models.Unigram([(piece, score) for piece, (_, score) in found.items()], unknown, False)


def _store(source: Path, target: Path) -> None:
    """Writes a tokenizer's vocabulary, and the rest of its configuration (the `frame` table), to SQLite. Both tables
    stay empty for a tokenizer that is small, or of a kind that must be loaded whole."""
    spec = json.loads(Tokenizer.from_file(str(source)).to_str())
    (draft := target.with_suffix(".part")).unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as pieces, pieces:
        pieces.execute("CREATE TABLE frame (facts TEXT)")
        pieces.execute("CREATE TABLE pieces (piece TEXT PRIMARY KEY, id INTEGER, score TEXT) WITHOUT ROWID")
        if len(spec["model"]["vocab"]) > LARGE and _splits_by_word(spec):
            model, vocabulary = spec["model"], spec["model"].pop("vocab")
            if model["type"] == "WordPiece":
                rows, always = [(piece, number, "0") for piece, number in vocabulary.items()], [model["unk_token"]]
            else:
                # As text, since the last digit decides a tie. The lowest score sets that of an unknown letter.
                rows = [(piece, number, repr(score)) for number, (piece, score) in enumerate(vocabulary)]
                always = [vocabulary[model["unk_id"]][0], min(vocabulary, key=lambda scored: scored[1])[0]]
            frame = json.dumps(spec | {"added_tokens": [], "model": {"type": "BPE", "vocab": {}, "merges": []}})
            facts = {"frame": frame, "model": model, "always": always, "longest": max(len(row[0]) for row in rows)}
            pieces.executemany("INSERT OR REPLACE INTO pieces VALUES (?, ?, ?)", sorted(rows))
            pieces.execute("INSERT INTO frame VALUES (?)", (json.dumps(facts),))
    draft.rename(target)


def _splits_by_word(spec: dict[str, Any]) -> bool:
    model = spec["model"]
    plain = model["type"] == "WordPiece" or (model["type"] == "Unigram" and not model.get("byte_fallback"))
    steps = all(spec[step] for step in ("normalizer", "pre_tokenizer", "post_processor"))
    return plain and steps and all(token["special"] for token in spec["added_tokens"])
