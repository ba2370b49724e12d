"""Carrying a text in another language into an English index, with a multilingual model and no translated text.

Two things are made from the index's own papers. A glossary holds their words and phrases with the multilingual model's
vectors, so the nearest entries to a few words of the text are their translations. A rotation takes that model's
vectors into the space of the index's model: the orthogonal Procrustes solution for texts that both have embedded
(Schönemann, 1966; for languages, Smith et al., 2017).
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise, repeat, zip_longest
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from explorer.embedding.model import Model
from explorer.languages.lexicon import common_english_words
from explorer.languages.multilingual import load_multilingual
from explorer.languages.phrases import choose_phrases
from explorer.text.sentences import sentences
from explorer.text.terms import CHINESE_AND_JAPANESE, terms_of
from explorer.vectors.arrays import Vectors, unit

_CLAUSE_END = re.compile(r"[,.;:!?()\[\]\"“”«»/%+\d—，。、；：！？（）「」،؛؟।]+")
_UNSPACED = re.compile(f"[{CHINESE_AND_JAPANESE}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_FITTING_TEXTS = 1500
_FEW_PAPERS = 150
_LONGEST_SENTENCE = 300  # characters
_MOST_SPANS = 120  # each takes about 2 ms
_OPENING = 2000  # characters, which hold more spans than that
_FEW_WORDS = 12
_TRANSLATIONS = 8  # for each span
_TEMPERATURE = 0.06
_LEAST_COSINE = 0.5  # for a translation that is shown


class Translation(NamedTuple):
    vector: Vectors
    """In the index's space."""
    terms: dict[str, float]
    """English terms, each weighted by how surely the text means it."""
    gloss: str
    """The likeliest English for the text, a few words at a time. Words that have none are left out."""


@dataclass(frozen=True)
class Translator:
    """Every field is an array, so that it is saved as one file. A centre is the mean of some English texts."""

    phrases: NDArray[np.str_]
    phrase_vectors: Vectors
    """The multilingual model's, less `phrase_centre`."""
    phrase_centre: Vectors
    rotation: Vectors
    source_centre: Vectors
    target_centre: Vectors

    @classmethod
    def fit(
        cls, papers: Sequence[tuple[str, str]], model: Model, embed: Callable[[Model, Sequence[str]], Vectors]
    ) -> Self:
        """For an index with this model, from the titles and abstracts of any number of its English papers."""
        phrases = choose_phrases(papers)
        weights = _fitting_texts(papers)
        texts = list(weights)
        glossary, source = np.split(embed(load_multilingual().model, [*phrases, *texts]), [len(phrases)])
        target = embed(model, texts)
        centres = source.mean(axis=0), target.mean(axis=0)
        weighted = (source - centres[0]).T * np.array(list(weights.values()), np.float32)
        left, _, right = np.linalg.svd(weighted @ (target - centres[1]), full_matrices=False)
        rotation = left @ right * (np.linalg.norm(target - centres[1]) / np.linalg.norm(source - centres[0]))
        centre = glossary.mean(axis=0)
        return cls(np.array(phrases), unit(glossary - centre), centre, rotation, *centres)

    def rotate(self, vectors: Vectors) -> Vectors:
        """The multilingual model's vectors in the index's space. Half of its centre did better than all or none."""
        return unit((vectors - self.source_centre) @ self.rotation + self.target_centre / 2)

    def translate(self, text: str) -> Translation:
        multilingual = load_multilingual()
        clauses = _clauses(text[:_OPENING])
        is_short = sum(map(len, clauses)) <= _FEW_WORDS
        longest = 3 if is_short else 2
        spans = list(dict.fromkeys(span for words in clauses for span in _spans(words, longest).values()))[:_MOST_SPANS]
        spans += [text] if is_short and text not in spans else []
        whole, vectors = multilingual.text(text), multilingual.phrases(spans)
        cosines = unit(vectors - self.phrase_centre) @ self.phrase_vectors.T
        best = {span: (str(self.phrases[row.argmax()]), row.max()) for span, row in zip(spans, cosines, strict=True)}
        gloss = ", ".join(filter(None, (_gloss(words, longest, best) for words in clauses)))
        return Translation(self.rotate(whole), self._terms(spans, cosines), gloss)

    def _terms(self, spans: Sequence[str], cosines: Vectors) -> dict[str, float]:
        """Each span shares a weight among its nearest phrases. A longer or surer span has more to share."""
        weights: dict[str, float] = {}
        for span, row in zip(spans, cosines, strict=True):
            nearest = np.argpartition(-row, _TRANSLATIONS)[:_TRANSLATIONS]
            shares = np.exp((row[nearest] - row.max()) / _TEMPERATURE)
            shares *= len(span) * row.max() ** 2 / shares.sum()
            for phrase, share in zip(self.phrases[nearest].tolist(), shares.tolist(), strict=True):
                for term in terms_of(phrase):
                    weights[term] = weights.get(term, 0) + share
        return {term: weight**0.7 for term, weight in weights.items()}


def _fitting_texts(papers: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Texts with their weights: a title and a sentence from each paper, and then more sentences.

    A small index has too few, so its whole papers are added with a high weight, and lists of words with a low one.
    """
    parts = ((title, sentences(abstract)) for title, abstract in papers[: _FITTING_TEXTS // 2])
    turns = zip_longest(*([title, *rest[len(rest) // 2 :], *rest[: len(rest) // 2]] for title, rest in parts))
    own = [text[:_LONGEST_SENTENCE] for text in chain.from_iterable(turns) if text]
    words = list(islice(filter(terms_of, common_english_words()), 6 * _FITTING_TEXTS))
    lists = (" ".join(words[start::_FITTING_TEXTS]) for start in range(_FITTING_TEXTS))
    weighted = chain(zip(dict.fromkeys(own), repeat(1.0)), zip(lists, repeat(0.1)))
    whole = [f"{title}. {abstract}" for title, abstract in papers] if len(papers) <= _FEW_PAPERS else []
    return dict(islice(weighted, _FITTING_TEXTS)) | dict.fromkeys(whole, 10)


def _clauses(text: str) -> list[list[str]]:
    """The words of each clause, each with any space after it. In a script without spaces, a token is a word."""
    starts = {start for start, _ in load_multilingual().tokens.spans(text)} if _UNSPACED.search(text) else set()
    cuts = {start for start in starts if _UNSPACED.search(text, max(start - 1, 0), start + 1)}
    marked = "\0".join(text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)]))
    clauses = (re.findall(r"[^\0 ]+ ?", clause) for clause in _CLAUSE_END.split(marked))
    return [words for words in clauses if words]


def _spans(words: Sequence[str], longest: int) -> dict[tuple[int, int], str]:
    """Each run of up to `longest` words, by where it starts and ends."""
    places = ((start, end) for end in range(len(words) + 1) for start in range(max(end - longest, 0), end))
    return {(start, end): "".join(words[start:end]).strip() for start, end in places}


def _gloss(words: Sequence[str], longest: int, best: dict[str, tuple[str, float]]) -> str:
    """The English for a clause, cut into the spans that have the surest translations."""
    ways: list[tuple[float, list[str]]] = [(0, [])] * (len(words) + 1)  # the best for each beginning of the clause
    for (start, end), span in _spans(words, longest).items():
        phrase, cosine = best.get(span, ("", 0))
        score, english = ways[start]
        ways[end] = max(
            ways[end], (score + cosine * len(span), [*english, phrase] if cosine > _LEAST_COSINE else english)
        )
    return " ".join(ways[-1][1])
