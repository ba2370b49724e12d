"""Cutting text to fit a model's window."""

from tokenizers import Encoding

from explorer.embedding.prepared import Prepared
from explorer.embedding.vocabularies import Built, open_vocabulary
from explorer.text.unicode import without_surrogates

_QUICK_CHARACTERS = 10_000  # for more, loading the whole vocabulary is quicker


class Tokens:
    """A prepared model's tokenizer, which threads may share.

    With `quick_start`, each call builds a tokenizer for its own texts, in place of loading the whole vocabulary once.
    """

    def __init__(self, prepared: Prepared, *, quick_start: bool = False) -> None:
        assert prepared.window is not None
        self._vocabulary = open_vocabulary(prepared.folder)
        self._whole = None if quick_start else self._vocabulary.tokenizer()
        self._prefixes = {True: prepared.query_prefix, False: prepared.paper_prefix}
        self._room = prepared.window - self._vocabulary.base.num_special_tokens_to_add(is_pair=False)
        self._query_room = self._room - (len(self._encode(prepared.query_prefix)) if prepared.query_prefix else 0)

    def ids(self, texts: list[str], *, query: bool) -> list[list[int]]:
        """The model's input for each text: its prefix, and as much of the text as fits."""
        prefixed = [self._prefixes[query] + without_surrogates(text) for text in texts]
        tokenizer, model_ids = self._built_for(prefixed)
        encodings = tokenizer.encode_batch_fast(prefixed, add_special_tokens=False)
        for encoding in encodings:
            encoding.truncate(self._room)
        framed = map(tokenizer.post_process, encodings)
        if model_ids is None:
            return [encoding.ids for encoding in framed]
        # The tokens that frame a text have the model's ids already.
        rows = (zip(encoding.ids, encoding.special_tokens_mask, strict=True) for encoding in framed)
        return [[number if frames else model_ids[number] for number, frames in row] for row in rows]

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where each token of a text starts and ends."""
        return list(self._encode(without_surrogates(text)).offsets)

    def windows(self, text: str) -> list[tuple[str, int]]:
        """The whole of a query as pieces that each fit the window, with their lengths in tokens."""
        text = without_surrogates(text)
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
        return self._built_for([text])[0].encode(text, add_special_tokens=False)

    def _built_for(self, texts: list[str]) -> Built:
        if not self._whole and sum(map(len, texts)) > _QUICK_CHARACTERS:
            self._whole = self._vocabulary.tokenizer()
        return self._whole or self._vocabulary.tokenizer(texts)
