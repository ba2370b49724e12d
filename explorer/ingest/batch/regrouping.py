"""The second step of storing a batch: the rules of identity sort the new parts, and all parts near them, into papers.

Old parts are sorted again with the new, so the order of adding does not matter. The user's merges and splits hold.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from explorer.identity.grouping import group
from explorer.ingest.batch.staging import StagedPart, StagedRecord, Staging
from explorer.ingest.workspace import Workspace


@dataclass(slots=True)
class Grouped:
    """The parts of one paper, oldest first, and why each is among them."""

    members: list[StagedPart]
    reasons: Mapping[StagedPart, str]


def regroup(space: Workspace, staging: Staging, taken: Sequence[StagedRecord]) -> list[Grouped]:
    """Every paper that the batch may have changed: first those that were stored, then the new in order of arrival."""
    changes = [incoming for incoming in taken if incoming.is_change]
    blocking_keys: defaultdict[StagedPart, set[int]] = defaultdict(set)
    for incoming in changes:
        blocking_keys[incoming.staged] |= incoming.version.blocking_keys
    counts = Counter(each for own in blocking_keys.values() for each in own)
    space.look_up(counts)
    shared_in_batch = {each for each, count in counts.items() if count > 1} - space.oversized

    # A correction can show that a record does not belong with the others of its paper.
    corrected = {each.staged for each in changes if each.staged.stored_key and each.version.paper.text}

    def has_other_records(staged: StagedPart) -> bool:
        own, stored_key = blocking_keys[staged], staged.stored_key
        if not shared_in_batch.isdisjoint(own) or (staged in corrected and staging.stored[stored_key or 0][1:]):
            return True
        return bool(space.before) and any(key != stored_key for each in own for key in space.block(each))

    # Most records share no block with any other, and need no rules.
    to_compare = set(filter(has_other_records, blocking_keys))
    near = _connected(space, {each for staged in to_compare for each in blocking_keys[staged]})
    near |= {staged.stored_key for staged in to_compare if staged.stored_key}
    staging.register_loaded()
    stored = [staged for key in sorted(near) for staged in staging.stored[key]]
    groups = list(_by_the_rules([*stored, *(each for each in staging.new if each in to_compare)], space.oversized))
    groups += [Grouped([staged], {}) for staged in staging.new if staged not in to_compare]
    for key, members in staging.stored.items():
        if key not in near and any(staged.changed for staged in members):
            groups.append(Grouped(members, {}))
    order = {staged: number for number, staged in enumerate(staging.new)}
    return sorted(groups, key=lambda grouped: order.get(grouped.members[0], -1))


def _connected(space: Workspace, blocking_keys: set[int]) -> set[int]:
    """The stored papers in these blocks, those that share a block with them, and so on."""
    reached: set[int] = set()
    while blocking_keys:
        space.look_up(blocking_keys)
        found = {key for each in blocking_keys for key in space.block(each) if key in space.before} - reached
        reached |= found
        versions = (version for key in found for version in space.before[key].versions)
        blocking_keys = {each for version in versions for each in version.blocking_keys}
    return reached


def _by_the_rules(members: Sequence[StagedPart], oversized: set[int]) -> Iterator[Grouped]:
    together, apart = _decisions(members)
    for found in group([staged.part.paper for staged in members], together=together, apart=apart, oversized=oversized):
        reasons = {members[number]: reason for number, reason in found.reasons.items()}
        yield Grouped([members[number] for number in found.members], reasons)


def _decisions(members: Sequence[StagedPart]) -> tuple[Iterable[list[int]], Iterable[list[int]]]:
    """The positions that the user has merged, and those that they have split and not merged again."""
    together: defaultdict[str, list[int]] = defaultdict(list)
    apart: defaultdict[str, dict[str | int, int]] = defaultdict(dict)
    for number, staged in enumerate(members):
        if staged.part.joined:
            together[staged.part.joined].append(number)
        for token in staged.part.parted:
            apart[token].setdefault(staged.part.joined or number, number)
    return list(together.values()), [list(numbers.values()) for numbers in apart.values()]
