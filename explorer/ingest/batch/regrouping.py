"""The second step of storing a batch: the rules of identity sort the new parts, and all parts near them, into papers.

Old parts are sorted again with the new, so the order of adding does not matter. The user's merges and splits hold.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from explorer.identity.grouping import group
from explorer.ingest.batch.arrivals import Arrival, Arrivals, Place
from explorer.ingest.workspace import Workspace


@dataclass(slots=True)
class Grouped:
    """The parts of one paper, oldest first, and why each is among them."""

    places: list[Place]
    reasons: Mapping[Place, str]


def regroup(space: Workspace, arrivals: Arrivals, taken: Sequence[Arrival]) -> list[Grouped]:
    """Every paper that the batch may have changed: first those that were stored, then the new in order of arrival."""
    news = [arrival for arrival in taken if arrival.is_news]
    clues: dict[Place, set[int]] = {}
    for arrival in news:
        own = arrival.version.clues
        clues[arrival.place] = clues[arrival.place] | own if arrival.place in clues else own
    space.look_up(clue for own in clues.values() for clue in own)
    counts = Counter(clue for own in clues.values() for clue in own)
    crowded = {clue for clue, count in counts.items() if count > 1} - space.too_common

    # A correction can show that a record does not belong with the others of its paper.
    corrected = {arrival.place for arrival in news if arrival.place.home and arrival.version.paper.text}

    def has_company(place: Place) -> bool:
        if not crowded.isdisjoint(clues[place]) or (place in corrected and arrivals.stored[place.home or 0][1:]):
            return True
        return bool(space.before) and any(key != place.home for clue in clues[place] for key in space.holders(clue))

    # Most records share no clue with anything, and need no rules.
    sociable = {place for place in clues if has_company(place)}
    near = _reached(space, {clue for place in sociable for clue in clues[place]})
    near |= {place.home for place in sociable if place.home}
    arrivals.register_loaded()
    stored = [place for key in sorted(near) for place in arrivals.stored[key]]
    groups = list(_by_the_rules([*stored, *(place for place in arrivals.new if place in sociable)], space.too_common))
    groups += [Grouped([place], {}) for place in arrivals.new if place not in sociable]
    for key, places in arrivals.stored.items():
        if key not in near and any(place.changed for place in places):
            groups.append(Grouped(places, {}))
    order = {place: number for number, place in enumerate(arrivals.new)}
    return sorted(groups, key=lambda grouped: order.get(grouped.places[0], -1))


def _reached(space: Workspace, clues: set[int]) -> set[int]:
    """The stored papers that have these clues, those that share a clue with them, and so on."""
    reached: set[int] = set()
    while clues:
        space.look_up(clues)
        found = {key for clue in clues for key in space.holders(clue) if key in space.before} - reached
        reached |= found
        clues = {clue for key in found for version in space.before[key].versions for clue in version.clues}
    return reached


def _by_the_rules(places: Sequence[Place], too_common: set[int]) -> Iterator[Grouped]:
    together, apart = _decisions(places)
    for found in group([place.part.paper for place in places], together=together, apart=apart, too_common=too_common):
        reasons = {places[number]: reason for number, reason in found.reasons.items()}
        yield Grouped([places[number] for number in found.members], reasons)


def _decisions(places: Sequence[Place]) -> tuple[Iterable[list[int]], Iterable[list[int]]]:
    """The positions that the user has merged, and those that they have split and not merged again."""
    together: defaultdict[str, list[int]] = defaultdict(list)
    apart: defaultdict[str, dict[str | int, int]] = defaultdict(dict)
    for number, place in enumerate(places):
        if place.part.joined:
            together[place.part.joined].append(number)
        for token in place.part.parted:
            apart[token].setdefault(place.part.joined or number, number)
    return list(together.values()), [list(numbers.values()) for numbers in apart.values()]
