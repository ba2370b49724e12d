"""Cutting text to fit a model's window."""

import json
from itertools import count
from pathlib import Path

from tokenizers import Encoding, Tokenizer
from tokenizers.models import WordPiece

from explorer.embedding.prepared import Prepared

_SETTINGS, _WORDS = "tokenizer.json", "tokenizer.txt"


class Tokens:
    """A prepared model's tokenizer, which threads may share.

    Loading a whole WordPiece vocabulary takes longer than embedding a query. With `quick_start`, each call instead
    builds a tokenizer from just the entries that occur in its text, which gives the same tokens.
    """

    def __init__(self, prepared: Prepared, *, quick_start: bool = False) -> None:
        assert prepared.window is not None
        self._settings = (prepared.folder / _SETTINGS).read_text(encoding="utf-8")
        self._tokenizer = Tokenizer.from_str(self._settings)
        self._vocabulary: dict[str, int] = {}  # only while `_tokenizer` lacks it
        if (words := prepared.folder / _WORDS).exists():
            vocabulary = dict(zip(words.read_bytes().decode().split("\n"), count()))
            if quick_start:
                self._vocabulary = vocabulary
            else:
                self._tokenizer = self._with_vocabulary(vocabulary)
        self._prefixes = {True: prepared.query_prefix, False: prepared.paper_prefix}
        self._room = prepared.window - self._tokenizer.num_special_tokens_to_add(is_pair=False)
        self._query_room = self._room - len(self._encode(prepared.query_prefix))

    def ids(self, texts: list[str], *, query: bool) -> list[list[int]]:
        """The model's input for each text: its prefix, and as much of the text as fits."""
        prefixed = [self._prefixes[query] + well_formed(text) for text in texts]
        encodings = self._tokenizer_for(prefixed).encode_batch_fast(prefixed, add_special_tokens=False)
        for encoding in encodings:
            encoding.truncate(self._room)
        return [self._tokenizer.post_process(encoding).ids for encoding in encodings]

    def windows(self, text: str) -> list[tuple[str, int]]:
        """The whole of a query as pieces that each fit the window, with their lengths in tokens."""
        text = well_formed(text)
        encoding = self._encode(text)
        words, offsets, room = encoding.word_ids, encoding.offsets, max(self._query_room, 1)
        pieces, first, start = [], 0, 0
        while len(words) - first > room:
            # Half a word would be tokenised differently, so cut before it unless it fills the window alone.
            cuts = (cut for cut in range(first + room, first, -1) if words[cut] != words[cut - 1])
            cut = next(cuts, first + room)
            pieces.append((text[start : offsets[cut][0]], cut - first))
            first, start = cut, offsets[cut][0]
        return [*pieces, (text[start:], max(len(words) - first, 1))]

    def _encode(self, text: str) -> Encoding:
        return self._tokenizer_for([text]).encode(text, add_special_tokens=False)

    def _tokenizer_for(self, texts: list[str]) -> Tokenizer:
        if not self._vocabulary:
            return self._tokenizer
        model, normalizer = self._tokenizer.model, self._tokenizer.normalizer
        words = {word for text in texts for word in (normalizer.normalize_str(text) if normalizer else text).split(" ")}
        pieces = {
            word[start:end]
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(len(word), start + model.max_input_chars_per_word) + 1)
        }
        pieces |= {model.unk_token, *(model.continuing_subword_prefix + piece for piece in pieces)}
        return self._with_vocabulary({piece: self._vocabulary[piece] for piece in pieces if piece in self._vocabulary})

    def _with_vocabulary(self, vocabulary: dict[str, int]) -> Tokenizer:
        tokenizer = Tokenizer.from_str(self._settings)
        options = ("unk_token", "continuing_subword_prefix", "max_input_chars_per_word")
        tokenizer.model = WordPiece(vocabulary, **{option: getattr(tokenizer.model, option) for option in options})
        return tokenizer


def well_formed(text: str) -> str:
    """Replace lone surrogates, which a command line can carry and a tokenizer refuses."""
    return text.encode(errors="replace").decode()


def save_tokenizer(original: Tokenizer, folder: Path) -> None:
    """Save a tokenizer for `Tokens`. A WordPiece vocabulary goes in a plain list, which loads faster than JSON."""
    # A model's own file may cut and pad at a length that sentence-transformers does not use.
    settings = json.loads(original.to_str()) | {"padding": None, "truncation": None}
    if isinstance(original.model, WordPiece):
        vocabulary = settings["model"]["vocab"]
        (folder / _WORDS).write_bytes("\n".join(sorted(vocabulary, key=vocabulary.get)).encode())
        if WordPiece.read_file(str(folder / _WORDS)) == vocabulary:
            settings["model"]["vocab"] = {token["content"]: token["id"] for token in settings["added_tokens"]}
        else:
            (folder / _WORDS).unlink()
    (folder / _SETTINGS).write_text(json.dumps(settings), encoding="utf-8")
