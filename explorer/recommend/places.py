"""Sharing a list's places among interests, by the highest averages method that shares seats among parties."""

import heapq
from collections.abc import Callable, Collection, Iterator, Sequence

from explorer.recommend.queues import Queue
from explorer.search.ranking import Ranked

_HEAD_START = 0.3  # Sainte-Laguë's method has 0.5; this gives a small interest its first hit sooner


def share_places(queues: Sequence[Queue], copies: Callable[[int], Collection[int]]) -> Iterator[tuple[Queue, Ranked]]:
    """Each paper once, with the queue that it came from. Its score is that queue's claim to the place.

    The shares are right at every length, so a paper's place does not depend on how many are asked for.
    """
    largest = max(len(queue.examples) for queue in queues)
    given: set[int] = set()
    read, places = [0] * len(queues), [0] * len(queues)

    def claim(number: int) -> float:
        """Up to 1, and below 0 once a queue has run out of close papers, so that every close paper comes first."""
        share = len(queues[number].examples) / largest * _HEAD_START / (places[number] + _HEAD_START)
        return share if read[number] < queues[number].close else share - 1

    turns = [(-claim(number), number) for number in range(len(queues))]
    heapq.heapify(turns)
    while turns:
        score, number = -turns[0][0], heapq.heappop(turns)[1]
        if (ranked := next(queues[number].ranked, None)) is not None:
            read[number] += 1
            if ranked.key not in given:
                given.update([ranked.key, *copies(ranked.key)])
                places[number] += 1
                yield queues[number], ranked._replace(score=score)
            heapq.heappush(turns, (-claim(number), number))
