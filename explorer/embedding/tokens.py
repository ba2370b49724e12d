"""Cutting text to fit a model's window."""

import json
from pathlib import Path

from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from explorer.embedding.prepared import Prepared

_SETTINGS, _WORDS = "tokenizer.json", "tokenizer.txt"


class Tokens:
    """A prepared model's tokenizer. It is never reconfigured, so threads can share it."""

    def __init__(self, prepared: Prepared) -> None:
        assert prepared.window is not None
        self._tokenizer = _load_tokenizer(prepared.folder)
        self._prefixes = {True: prepared.query_prefix, False: prepared.paper_prefix}
        self._room = prepared.window - self._tokenizer.num_special_tokens_to_add(is_pair=False)
        self._query_room = self._room - len(self._tokenizer.encode(prepared.query_prefix, add_special_tokens=False))

    def ids(self, texts: list[str], *, query: bool) -> list[list[int]]:
        """The model's input for each text: its prefix, and as much of the text as fits."""
        prefixed = [self._prefixes[query] + well_formed(text) for text in texts]
        encodings = self._tokenizer.encode_batch_fast(prefixed, add_special_tokens=False)
        for encoding in encodings:
            encoding.truncate(self._room)
        return [self._tokenizer.post_process(encoding).ids for encoding in encodings]

    def windows(self, text: str) -> list[tuple[str, int]]:
        """The whole of a query as pieces that each fit the window, with their lengths in tokens."""
        text = well_formed(text)
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        words, offsets, room = encoding.word_ids, encoding.offsets, max(self._query_room, 1)
        pieces, first, start = [], 0, 0
        while len(words) - first > room:
            # Half a word would be tokenised differently, so cut before it unless it fills the window alone.
            cuts = (cut for cut in range(first + room, first, -1) if words[cut] != words[cut - 1])
            cut = next(cuts, first + room)
            pieces.append((text[start : offsets[cut][0]], cut - first))
            first, start = cut, offsets[cut][0]
        return [*pieces, (text[start:], max(len(words) - first, 1))]


def well_formed(text: str) -> str:
    """Replace lone surrogates, which a command line can carry and a tokenizer refuses."""
    return text.encode(errors="replace").decode()


def save_tokenizer(original: Tokenizer, folder: Path) -> None:
    """Save a tokenizer for `Tokens`. A WordPiece vocabulary goes in a plain list, which loads twice as fast as JSON."""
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


def _load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / _SETTINGS))
    if (folder / _WORDS).exists():
        options = ("unk_token", "continuing_subword_prefix", "max_input_chars_per_word")
        kept = {option: getattr(tokenizer.model, option) for option in options}
        tokenizer.model = WordPiece.from_file(str(folder / _WORDS), **kept)
    return tokenizer
