"""Sharing a list's places among queues, by the highest averages method that shares seats among parties."""

import heapq
from collections.abc import Callable, Collection, Iterator, Sequence

from explorer.recommend.queues import Queue
from explorer.search.ranking import Ranked

_HEAD_START = 0.3  # Sainte-Laguë's method has 0.5; this gives a small interest its first hit sooner


def share_places(
    queues: Sequence[Queue], copies: Callable[[int], Collection[int]], far: list[Queue]
) -> Iterator[tuple[Queue, Ranked]]:
    """Each paper once, with the queue that it came from. Its score is that queue's claim to the place.

    The shares are right at every length, so a paper's place does not depend on how many are asked for. A queue that
    turns out to have nothing close is added to `far`, and gets places only if no other has anything close either.
    """
    largest = max(queue.share for queue in queues)
    given: set[int] = set()
    read, places = [0] * len(queues), [0] * len(queues)

    def claim(number: int) -> float:
        return queues[number].share / largest * _HEAD_START / (places[number] + _HEAD_START)

    turns = [(-claim(number), number) for number in range(len(queues))]
    heapq.heapify(turns)
    while turns:
        score, number = -turns[0][0], heapq.heappop(turns)[1]
        queue = queues[number]
        is_close = read[number] < queue.close
        if score > 0 and not is_close:  # it goes on with claims below 0, so that every close paper comes first
            far += [] if queue.close else [queue]
            heapq.heappush(turns, (1 - claim(number), number))
        elif (queue.close or len(far) == len(queues)) and (ranked := next(queue.ranked, None)) is not None:
            read[number] += 1
            if ranked.key not in given:
                given.update([ranked.key, *copies(ranked.key)])
                places[number] += 1
                yield queue, ranked._replace(score=score)
            heapq.heappush(turns, ((0 if is_close else 1) - claim(number), number))
