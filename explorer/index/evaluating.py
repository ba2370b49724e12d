"""Scoring the ranking on a labelled set."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.errors import InvalidArgument

if TYPE_CHECKING:
    from explorer.evaluation.evaluating import Result
    from explorer.search.ranking import Mode

from explorer.index.changing import Changing
from explorer.index.reading import Reading


class Evaluating(Reading, Changing):
    def evaluate(
        self,
        folder: str | os.PathLike[str],
        *,
        split: str = "test",
        modes: Sequence[Mode] = ("hybrid", "dense", "keyword"),
        relevant_from: float = 1,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
    ) -> list[Result]:
        """Add the corpus of a labelled set in BEIR layout to this index, and score each mode on the set's queries."""
        from explorer.evaluation.evaluating import evaluate
        from explorer.evaluation.relevance import read_corpus, read_tasks

        corpus, tasks = read_corpus(Path(folder)), read_tasks(Path(folder), split)
        if self.exists and not {paper.id for paper in self.papers()} <= {paper.id for paper in corpus}:
            raise InvalidArgument(f"The index {self.path.name} holds other papers than this set's. Use a new index.")
        self.add(corpus, model=model, precision=precision, device=device)
        return evaluate(self.store, tasks, modes=modes, relevant_from=relevant_from)
