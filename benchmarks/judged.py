"""Judged queries for each of the ranking's tasks, as `Query` values with the grades of their answers."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

import numpy as np

from benchmarks.citations import papers_with_lists, questions
from benchmarks.data import SHARED, corpus, eval_corpus
from explorer import Paper
from explorer.drafts.manuscript import read_draft
from explorer.evaluation.relevance import read_tasks
from explorer.filters import Filters
from explorer.related.relating import draft_query, passages_of
from explorer.search.citations import for_prior_work, with_co_citations
from explorer.search.interpreting import embed
from explorer.search.query import Query, Task, query_text
from explorer.search.retrieval import Scope
from explorer.search.searching import Request, example_query, typed_query
from explorer.storage.searchable import SearchView
from explorer.survey.names import names_of
from explorer.text.terms import terms_of, words_of

Keys = Mapping[str, int]
"""The key of each paper, by its id."""


@dataclass(frozen=True)
class Case:
    query: Query
    scope: Scope
    grades: Mapping[int, float]
    """The relevant papers, by key."""


@dataclass(frozen=True)
class JudgedSet:
    task: Task
    name: str
    corpus: str
    cases: Callable[[SearchView, Keys], Iterator[Case]]


@cache
def papers_of(name: str) -> list[Paper]:
    if name == "citations":
        return papers_with_lists()
    if name == "keywords":
        return [paper for paper in corpus("iclr-2018-2024") if paper.keywords]
    return eval_corpus(name)


def _typed(view: SearchView, text: str) -> Query:
    return typed_query(view, query_text(text), Request(notices=False))


def _grades(keys: Keys, grades: Mapping[str, float]) -> dict[int, float]:
    return {keys[name]: grade for name, grade in grades.items() if grade > 0 and name in keys}


def _pool(view: SearchView, keys: Sequence[int], without: Sequence[int]) -> Scope:
    return Scope(among=view.select(Filters(within=np.array(keys, np.int64).tobytes())), without=without)


def _texts(name: str, split: str, view: SearchView, keys: Keys) -> Iterator[Case]:
    for task in read_tasks(SHARED / "eval" / name, split):
        yield Case(_typed(view, task.text), Scope(), _grades(keys, task.grades))


def _citing(name: str, task: Task, view: SearchView, keys: Keys) -> Iterator[Case]:
    for each in questions(name, set(keys)):
        own, examples = [keys[each.own]] if each.own in keys else [], [keys[name] for name in each.examples]
        scope = Scope(without=[*own, *examples, *(keys[name] for name in each.cited)])
        if task == "examples":
            query = with_co_citations(view, example_query(view, examples), examples, scope)
        elif task == "draft":
            passages = passages_of(read_draft(each.text))
            query = draft_query(view, passages, embed(view.model, [each.text for each in passages]), scope, own)
        else:
            query = _typed(view, each.text)
            query = for_prior_work(view, query, scope) if task == "prior" else query
        yield Case(query, scope, _grades(keys, dict.fromkeys(each.answers, 1)))


def _keywords(count: int, view: SearchView, keys: Keys) -> Iterator[Case]:
    """One or two keywords. The answers are the papers whose authors chose them; keywords are not indexed."""
    users = defaultdict(list)
    for paper in papers_of("keywords"):
        for chosen in combinations(sorted({each.lower() for each in paper.keywords}), count):
            users[chosen].append(paper.id)
    for chosen in random.Random(0).sample(sorted(each for each in users if len(users[each]) >= 4), 200):
        yield Case(_typed(view, " ".join(chosen)), Scope(), _grades(keys, dict.fromkeys(users[chosen], 1)))


def _two_things(view: SearchView, keys: Keys) -> Iterator[Case]:
    """Two common keywords with no term in common, as "A for B". The answers have the rarest term of each."""
    counts = Counter(each.lower() for paper in papers_of("keywords") for each in paper.keywords)
    idf = {phrase: view.keyword.idf(terms_of(phrase)) for phrase, _ in counts.most_common(100)}
    pairs = [(one, other) for one, other in combinations(idf, 2) if idf[one].keys().isdisjoint(idf[other])]
    both = {pair: view.keyword.having(max(idf[each], key=idf[each].get) for each in pair) for pair in pairs}
    for pair in random.Random(0).sample([pair for pair in pairs if len(both[pair]) >= 3], 200):
        yield Case(_typed(view, " for ".join(pair)), Scope(), dict.fromkeys(both[pair].tolist(), 1))


def _title_words(view: SearchView, keys: Keys) -> Iterator[Case]:
    """Two words that someone remembers of the title of the paper to be found."""
    draw = random.Random(0)
    for paper in draw.sample(papers_of("keywords"), 200):
        if len(words := [word for word in words_of(paper.title) if len(word) > 4 and terms_of(word)]) > 1:
            yield Case(_typed(view, " ".join(draw.sample(words, 2))), Scope(), _grades(keys, {paper.id: 1}))


def _names(view: SearchView, keys: Keys) -> Iterator[Case]:
    """An author's full or family name, with a keyword of the paper to be found."""
    draw = random.Random(0)
    for paper in draw.sample([paper for paper in papers_of("keywords") if paper.authors], 200):
        name = draw.choice(paper.authors)
        text = f"{draw.choice([name, name.split()[-1]])} {draw.choice(paper.keywords).lower()}"
        yield Case(_typed(view, text), Scope(), _grades(keys, {paper.id: 1}))


def _own_authors(view: SearchView, keys: Keys) -> Iterator[Case]:
    """An abstract of the next year's conference. The answers are its authors' earlier papers."""
    written = defaultdict(list)
    for paper in papers_of("keywords"):
        for name in names_of(paper.authors):
            written[name].append(paper.id)
    for paper in random.Random(0).sample(corpus("iclr-2025"), 600):
        earlier = (each for name in names_of(paper.authors) for each in written[name])
        yield Case(_typed(view, paper.text), Scope(), _grades(keys, dict.fromkeys(earlier, 1)))


def _csfcube(facet: str, as_text: bool, view: SearchView, keys: Keys) -> Iterator[Case]:
    """Grades of 2 and 3 are relevant."""
    for task in read_tasks(SHARED / "eval" / f"csfcube-{facet}"):
        own = keys[task.examples[0]]
        query = _typed(view, view.db.papers([own])[0].text) if as_text else example_query(view, [own])
        grades = _grades(keys, {name: grade - 1 for name, grade in task.grades.items() if name != task.examples[0]})
        yield Case(query, _pool(view, [keys[name] for name in task.grades if name in keys], [own]), grades)


def _screening(name: str, view: SearchView, keys: Keys) -> Iterator[Case]:
    """Five included papers, and the rest to be found. These are other draws than `ranking` scores."""
    included = _grades(keys, read_tasks(SHARED / "eval" / name)[0].grades)
    for seed in range(10, 30):
        drawn = random.Random(seed).sample(sorted(included), 5)
        rest = {key: 1.0 for key in included if key not in drawn}
        yield Case(example_query(view, drawn), Scope(without=drawn), rest)


def _sets() -> Iterator[JudgedSet]:
    yield JudgedSet("text", "SciFact train", "scifact", partial(_texts, "scifact", "train"))
    yield JudgedSet("text", "SciFact test", "scifact", partial(_texts, "scifact", "test"))
    yield JudgedSet("text", "Cranfield", "cranfield", partial(_texts, "cranfield", "test"))
    for name in ("questions-litsearch", "questions-real", "paragraphs"):
        yield JudgedSet("text", name, "citations", partial(_citing, name, "text"))
    yield JudgedSet("text", "one keyword", "keywords", partial(_keywords, 1))
    yield JudgedSet("text", "two keywords", "keywords", partial(_keywords, 2))
    yield JudgedSet("text", "two things", "keywords", _two_things)
    yield JudgedSet("text", "title words", "keywords", _title_words)
    yield JudgedSet("text", "names", "keywords", _names)
    for name in ("abstracts", "paragraphs", "questions-auto"):
        yield JudgedSet("prior", name, "citations", partial(_citing, name, "prior"))
    yield JudgedSet("draft", "omissions", "citations", partial(_citing, "omissions", "draft"))
    yield JudgedSet("people", "own authors", "keywords", _own_authors)
    yield JudgedSet("examples", "together", "citations", partial(_citing, "together", "examples"))
    for facet in ("background", "method", "result"):
        yield JudgedSet("examples", "CSFCube", f"csfcube-{facet}", partial(_csfcube, facet, False))
        yield JudgedSet("text", "CSFCube", f"csfcube-{facet}", partial(_csfcube, facet, True))
    for folder in sorted((SHARED / "eval").glob("screening-*")):
        yield JudgedSet("examples", "screening", folder.name, partial(_screening, folder.name))


SETS = list(_sets())
"""Those of one task and name count as one set."""
