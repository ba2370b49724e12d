"""Several indexes as one, which can be ranked and listed, and nothing else."""

from collections.abc import Callable, Sequence
from typing import NoReturn, cast

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions, Filters
from explorer.index import PaperIndex
from explorer.index.opening import Place
from explorer.progress import Progress
from explorer.storage.several.store import SeveralStores
from explorer.storage.store import Store

_OFFERED = {"search", "search_each", "similar", "recommend", "related", "papers", "get", "snapshot", "close"}
_WITHOUT_AN_INDEX = {"open", "locate", "names", "labels"}


class SeveralIndexes(PaperIndex):
    """What `PaperIndex.open` gives for a list. Its `path` is the first member's."""

    def __init__(self, places: Sequence[Place], model: str | None, progress: Progress) -> None:
        members = [PaperIndex.open(each, model=model, progress=progress) for each in places]
        super().__init__(members[0].path, progress=progress)
        self.members = dict(zip(self.labels([each.path for each in members]), members, strict=True))
        self._stores = SeveralStores({name: each.store for name, each in self.members.items()}, progress)
        self.store = cast(Store, self._stores)
        self._stores.shared_model()

    def __repr__(self) -> str:
        return f"<PaperIndex {' + '.join(map(repr, self.members))}>"

    def __len__(self) -> int:
        return len(self._stores.db.without_copies(self._stores.db.keys()))

    def _filters(self, options: FilterOptions) -> Filters:
        if options.get("topic") is not None:
            raise InvalidArgument("Each index numbers its own topics, so the topic filter needs a single index.")
        return super()._filters(options)


def _refusal(name: str) -> Callable[..., NoReturn]:
    def refuse(self: SeveralIndexes, *_: object, **__: object) -> NoReturn:
        raise InvalidArgument(
            f"{name} works on one index at a time, and {len(self.members)} were given: {', '.join(self.members)}.\n"
            "Several indexes can only be searched and listed together."
        )

    return refuse


# Every other method refuses, so that one added later cannot act on the first member alone.
for _name in set(dir(PaperIndex)) - _OFFERED - _WITHOUT_AN_INDEX:
    if not _name.startswith("_") and callable(getattr(PaperIndex, _name)):
        setattr(SeveralIndexes, _name, _refusal(_name))
