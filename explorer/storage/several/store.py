"""Several stores as one, for reading."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from explorer.embedding.model import Model
from explorer.errors import ModelMismatch
from explorer.filters import Filters
from explorer.paper import Mark
from explorer.progress import Progress
from explorer.storage.derived.keyword import KeywordIndex
from explorer.storage.several.database import SeveralDatabases
from explorer.storage.several.searching import JointSelection, SeveralDense, joint_keywords
from explorer.storage.sql.selection import Selection
from explorer.storage.store import Store


class SeveralStores:
    """A `Searchable` that asks every member."""

    def __init__(self, members: Mapping[str, Store], progress: Progress) -> None:
        self.names, self._members, self.progress = list(members), list(members.values()), progress
        self.db = SeveralDatabases([store.db for store in self._members])
        self._cached: tuple[Mapping[int, Any], SeveralViews] | None = None
        self._selected: tuple[object, Selection] | None = None

    def paper_count(self) -> int:
        """A paper that is in two members counts once."""
        return len(self.db.without_copies(self.db.keys()))

    def snapshot(self) -> AbstractContextManager[None]:
        return self.db.snapshot()

    def close(self) -> None:
        self._cached = None
        for store in self._members:
            store.close()

    @property
    def model(self) -> Model | None:
        return self.shared_model()

    def shared_model(self) -> Model | None:
        """Raises ModelMismatch unless the members have one model: vectors of two cannot be compared."""
        models = {name: model for name, store in zip(self.names, self._members, strict=True) if (model := store.model)}
        if len({model.identity for model in models.values()}) > 1:
            listing = ", ".join(f"{name} has {model.identity}" for name, model in models.items())
            raise ModelMismatch(
                f"These indexes have different models, so their papers cannot be ranked together: {listing}.\n"
                "Search them one at a time, or reindex one with the other's model."
            )
        return next(iter(models.values()), None)

    def select(self, filters: Filters) -> Selection:
        """A paper passes if one of its copies does, except that a mark on any copy makes it seen."""
        with self.snapshot():
            question, selected = (filters, self.db.version()), self._selected
            if not selected or selected[0] != question:
                self._selected = selected = question, self._select(filters)
            return selected[1]

    @contextmanager
    def view(self) -> Iterator["SeveralViews"]:
        with ExitStack() as stack:
            views = {
                number: stack.enter_context(store.view()) for number, store in enumerate(self._members) if store.model
            }
            stack.enter_context(self.snapshot())
            cached = self._cached
            if not cached or any(view is not cached[0].get(number) for number, view in views.items()):
                joint = SeveralViews(
                    self,
                    self.db,
                    SeveralDense({number: view.dense for number, view in views.items()}, self.db.numbering),
                    joint_keywords({number: view.keyword for number, view in views.items()}, self.db.numbering),
                    sum(view.pending for view in views.values()),
                )
                self._cached = cached = views, joint
            yield cached[1]

    def _select(self, filters: Filters) -> Selection:
        numbering = self.db.numbering
        marked = [key for mark in get_args(Mark) for key in self.db.marked_keys(mark)] if filters.unseen else []
        seen = [key for copies in self.db.with_copies(marked).values() for key in copies]
        mask, shares = np.zeros(self.db.last_key() + 1, np.bool_), []
        for member, store in enumerate(self._members):
            within = filters.within and numbering.share(member, np.frombuffer(filters.within, np.int64)).tobytes()
            passed = store.select(replace(filters, within=within)).mask.copy()
            passed[numbering.share(member, seen)] = False
            shares.append(Selection(passed))
            mask[numbering.all_joint(member, shares[-1].keys)] = True
        return JointSelection(mask, shares)


@dataclass(frozen=True)
class SeveralViews:
    """A `SearchView` of every member."""

    store: SeveralStores
    db: SeveralDatabases
    dense: SeveralDense
    keyword: KeywordIndex
    pending: int

    @property
    def model(self) -> Model:
        if (model := self.store.model) is None:
            raise ModelMismatch("None of these indexes has a model yet. Add papers to one of them.")
        return model

    @property
    def progress(self) -> Progress:
        return self.store.progress

    def select(self, filters: Filters) -> Selection | None:
        return None if filters == Filters() else self.store.select(filters)

    def copies(self, key: int) -> Collection[int]:
        return self.db.copies().of([key])[key]

    def index_name(self, key: int) -> str:
        return self.store.names[self.db.numbering.own(key)[0]]
