"""Tokenizers' vocabularies, saved so that a query need not load the whole of one.

Loading takes longer than embedding a query: a second, for the 250,000 entries of a multilingual model. A tokenizer that
is built from just the entries that occur in a text gives that text the same tokens.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import Unigram, WordPiece

_SETTINGS, _WORD_PIECES, _UNIGRAMS = "tokenizer.json", "tokenizer.txt", "tokenizer.npy"

Built = tuple[Tokenizer, Sequence[int] | None]
"""A tokenizer and, if it numbers its entries afresh, the model's id for each of them."""


class Vocabulary:
    """One of any kind, which is always loaded whole."""

    def __init__(self, folder: Path) -> None:
        self._settings = (folder / _SETTINGS).read_text(encoding="utf-8")
        self.base = Tokenizer.from_str(self._settings)
        """It has every setting and special token, but may lack the other entries."""

    def tokenizer(self, texts: Sequence[str] | None = None) -> Built:
        """A tokenizer for any text, or one that is right for these texts only."""
        return self.base, None

    def _parts(self, texts: Iterable[str], longest: int, opening: str = "") -> set[str]:
        """Every run of characters inside a word, which begins with `opening`."""
        normalised = map(self.base.normalizer.normalize_str, texts) if self.base.normalizer else texts
        return {
            word[start:end]
            for word in {opening + word for text in normalised for word in text.split()} | {opening}
            for start in range(len(word))
            for end in range(start + 1, min(len(word), start + longest) + 1)
        }


class _WordPieces(Vocabulary):
    """BERT's kind, as a plain list."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._ids = dict(zip((folder / _WORD_PIECES).read_bytes().decode().split("\n"), count()))

    def tokenizer(self, texts: Sequence[str] | None = None) -> Built:
        ids, model = self._ids, self.base.model
        if texts is not None:
            parts = self._parts(texts, model.max_input_chars_per_word)
            parts |= {model.unk_token, *(model.continuing_subword_prefix + part for part in parts)}
            ids = {part: ids[part] for part in parts if part in ids}
        tokenizer = Tokenizer.from_str(self._settings)
        options = ("unk_token", "continuing_subword_prefix", "max_input_chars_per_word")
        tokenizer.model = WordPiece(ids, **{option: getattr(model, option) for option in options})
        return tokenizer, None


class _Unigrams(Vocabulary):
    """SentencePiece's kind, as a sorted array that is searched where it lies on disk."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._entries = np.load(folder / _UNIGRAMS, mmap_mode="r")
        self._parsed = json.loads(self._settings)

    def tokenizer(self, texts: Sequence[str] | None = None) -> Built:
        always, found = self._parsed["model"]["vocab"], self._entries
        if texts is not None:
            width = found["piece"].itemsize
            # A word also starts after a special token.
            words = [*texts, *(rest for text in texts for piece, _ in always for rest in text.split(piece)[1:])]
            parts = {*self._parts(words, width, "▁"), *(piece for piece, _ in always)}
            wanted = np.array([data for part in parts if len(data := part.encode()) <= width], found["piece"].dtype)
            # Compared as whole records, since NumPy would copy a column in order to search it.
            records = np.searchsorted(found.view(f"S{found.itemsize}"), wanted)
            found = found[records.clip(max=len(found) - 1)]
            found = found[found["piece"] == wanted]
        found = found[np.argsort(found["id"])]
        pieces = [piece.decode() for piece in found["piece"].tolist()]
        model = {
            "vocab": list(zip(pieces, found["score"].tolist(), strict=True)),
            "unk_id": pieces.index(always[self._parsed["model"]["unk_id"]][0]),
        }
        settings = self._parsed | {"model": self._parsed["model"] | model}
        return Tokenizer.from_str(json.dumps(settings)), found["id"].tolist()


def open_vocabulary(folder: Path) -> Vocabulary:
    if (folder / _WORD_PIECES).exists():
        return _WordPieces(folder)
    return _Unigrams(folder) if (folder / _UNIGRAMS).exists() else Vocabulary(folder)


def save_tokenizer(original: Tokenizer, folder: Path) -> None:
    """Save a tokenizer for `open_vocabulary`."""
    # A model's own file may cut and pad at a length that sentence-transformers does not use.
    settings = json.loads(original.to_str()) | {"padding": None, "truncation": None}
    model, special = settings["model"], {token["content"]: token["id"] for token in settings["added_tokens"]}
    if isinstance(original.model, WordPiece):
        (folder / _WORD_PIECES).write_bytes("\n".join(sorted(model["vocab"], key=model["vocab"].get)).encode())
        if WordPiece.read_file(str(folder / _WORD_PIECES)) == model["vocab"]:
            model["vocab"] = special
        else:
            (folder / _WORD_PIECES).unlink()
    elif isinstance(original.model, Unigram) and _splits_as_sentencepiece(original) and not model["byte_fallback"]:
        entries = sorted((piece.encode(), number, score) for number, (piece, score) in enumerate(model["vocab"]))
        width = max(len(piece) for piece, *_ in entries)
        np.save(folder / _UNIGRAMS, np.array(entries, [("piece", f"S{width}"), ("id", "<i4"), ("score", "<f8")]))
        # An unknown character is scored below the rarest entry, so that one is always needed too.
        kept = sorted({*special.values(), model["unk_id"], min(entries, key=lambda entry: entry[2])[1]})
        model |= {"vocab": [model["vocab"][number] for number in kept], "unk_id": kept.index(model["unk_id"])}
    (folder / _SETTINGS).write_text(json.dumps(settings), encoding="utf-8")


def _splits_as_sentencepiece(tokenizer: Tokenizer) -> bool:
    """Whether each word gets the opening ▁, and every added token is an entry too."""
    words = tokenizer.pre_tokenizer.pre_tokenize_str("a b") if tokenizer.pre_tokenizer else []
    has_all = tokenizer.get_vocab_size(with_added_tokens=False) == tokenizer.get_vocab_size()
    return has_all and [word for word, _ in words] == ["▁a", "▁b"]
