"""Cutting text to fit a model's window."""

from tokenizers import Tokenizer

from explorer.embedding.prepared import TOKENIZER, Prepared


def well_formed(text: str) -> str:
    """Replace lone surrogates, which a command line can carry and a tokenizer refuses."""
    return text.encode(errors="replace").decode()


class Tokens:
    """A prepared model's tokenizer. It is never reconfigured, so threads can share it."""

    def __init__(self, prepared: Prepared) -> None:
        assert prepared.window is not None
        self._tokenizer = Tokenizer.from_file(str(prepared.folder / TOKENIZER))
        self._room = prepared.window - self._tokenizer.num_special_tokens_to_add(is_pair=False)
        self._query_room = self._room - len(self._tokenizer.encode(prepared.query_prefix, add_special_tokens=False))

    def ids(self, text: str) -> list[int]:
        """The model's input for the start of a text."""
        # Unlike `encode`, the batch call lets other threads run.
        (encoding,) = self._tokenizer.encode_batch_fast([well_formed(text)], add_special_tokens=False)
        encoding.truncate(self._room)
        ids: list[int] = self._tokenizer.post_process(encoding).ids
        return ids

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
