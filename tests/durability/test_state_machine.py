"""Any run of changes leaves the index in agreement with a plain dict."""

import tempfile
from pathlib import Path

import numpy as np
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from explorer import PaperIndex
from tests.storage.made_up import add, ids, matching_ids, nearest_ids, vector_of

facts = st.fixed_dictionaries(
    {
        "abstract": st.sampled_from(["coral", "quasar", "yeast"]),
        "year": st.integers(2020, 2022),
        "venue": st.sampled_from(["ACL", "NAACL"]),
        "authors": st.sampled_from([["Ana Ruiz"], ["Wei Li"]]),
    }
)
picks = st.integers(0, 1000)
FILTERS = [
    ({}, lambda paper: True),
    ({"year": (2021, 2022)}, lambda paper: paper["year"] >= 2021),
    ({"venue": "acl", "unseen": True}, lambda paper: paper["venue"] == "ACL" and not paper["mark"]),
    ({"author": "RUIZ"}, lambda paper: paper["authors"] == ["Ana Ruiz"]),
    ({"marked": "liked"}, lambda paper: paper["mark"] == "liked"),
]


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.index = PaperIndex.open(Path(self.scratch.name), create=True)
        self.model, self.made = {}, 0

    def teardown(self):
        assert self.index.check() == []
        self.index.close()
        self.scratch.cleanup()

    def pick(self, number):
        return list(self.model.values())[number % len(self.model)]

    @initialize(facts=facts, count=st.sampled_from([1, 60]))
    def start(self, facts, count):
        """With 60 papers, the vector file is left alone until several have changed."""
        self.add([facts] * count)

    @rule(batch=st.lists(facts, min_size=1, max_size=3))
    def add(self, batch):
        numbers = range(self.made, self.made + len(batch))
        papers = [{"id": f"p{n}", "title": f"word{n}"} | each for n, each in zip(numbers, batch, strict=True)]
        assert add(self.index, *papers).added == len(papers)
        self.model |= {paper["id"]: paper | {"mark": None, "aliases": []} for paper in papers}
        self.made += len(batch)

    @precondition(lambda self: self.model)
    @rule(number=picks, facts=facts)
    def edit(self, number, facts):
        paper = self.pick(number)
        facts = facts | {"authors": paper["authors"]}  # with other authors too, it would be another paper
        add(self.index, {"id": paper["id"], "title": paper["title"]} | facts)
        if not paper["aliases"]:  # a merged paper has been edited by hand, and that holds
            paper |= facts

    @precondition(lambda self: len(self.model) > 1)
    @rule(number=picks)
    def merge(self, number):
        """The last paper goes into an earlier one, whose fields the user then restores."""
        *earlier, last = self.model.values()
        kept = earlier[number % len(earlier)]
        text = {name: kept[name] for name in ("title", "abstract", "year", "venue", "authors")}
        self.index.merge([kept["id"], last["id"]])
        del self.model[last["id"]]
        kept["mark"] = kept["mark"] or last["mark"]
        kept["aliases"] = sorted([*kept["aliases"], last["id"], *last["aliases"]])
        self.index.edit(kept["id"], author=text["authors"], **{name: text[name] for name in text if name != "authors"})
        add(self.index, {"id": kept["id"]} | text)  # for its made-up vector

    @precondition(lambda self: self.model)
    @rule(number=picks)
    def remove(self, number):
        paper = self.model.pop(self.pick(number)["id"])
        self.index.remove([paper["id"], *paper["aliases"]][-1])

    @precondition(lambda self: self.model)
    @rule(number=picks, mark=st.sampled_from(["liked", "disliked", None]))
    def mark(self, number, mark):
        self.pick(number)["mark"] = mark
        self.index.mark(self.pick(number)["id"], mark)

    @rule()
    def reopen(self):
        self.index.close()
        self.index = PaperIndex.open(self.index.path)

    @invariant()
    def agrees(self):
        held = [
            paper.to_dict() | {"aliases": sorted(name for name in paper.aliases if ":" not in name)}
            for paper in self.index
        ]
        assert len(held) == len(self.model)
        assert all(mine.items() <= theirs.items() for mine, theirs in zip(self.model.values(), held, strict=True))
        query = vector_of(str(self.made))
        stored = {name: vector_of(f"{each['title']} {each['abstract']}") for name, each in self.model.items()}
        for filters, passes in FILTERS:
            passed = [name for name, paper in self.model.items() if passes(paper)]
            assert ids(self.index.papers(**filters)) == passed
            nearest = sorted(passed, key=lambda name: -stored[name].astype(np.float16) @ query)
            assert nearest_ids(self.index, query, 5, **filters) == nearest[:5]
            corals = {name for name in passed if self.model[name]["abstract"] == "coral"}
            assert sorted(matching_ids(self.index, "coral", **filters)) == sorted(corals)


TestChanges = Changes.TestCase
TestChanges.settings = settings(
    max_examples=6, stateful_step_count=15, phases=[Phase.generate]
)  # shrinking takes minutes
