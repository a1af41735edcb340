"""Share pure work between processes, with the same result as doing it in one."""

import marshal
import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Characters of input below which a fork costs more than it saves.
WORTH_A_PROCESS = 150_000
_MOST_PROCESSES = 4
# Results cross in batches, so that they are never all held twice.
_BATCH = 256


def available_processes() -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES)


def spread(work: Callable[[Item], Result], items: Sequence[Item], sizes: Sequence[int], processes: int) -> list[Result]:
    """`[work(item) for item in items]`. Results must be plain data, which marshal can carry.

    multiprocessing would take longer to import and start than most conversions take.
    """
    own, *others = _shares(sizes, max(1, min(processes, len(items), sum(sizes) // WORTH_A_PROCESS)))

    def do(share: list[int]) -> dict[int, Result]:
        return {index: work(items[index]) for index in share}

    children = [(share, _Child(do, share)) for share in others]
    try:
        results = do(own)
        for share, child in children:
            # If a child failed, doing its share here gives the result, or the same error with its traceback.
            results |= child.result() or do(share)
    finally:
        for _, child in children:
            child.close()
    return [results[index] for index in range(len(items))]


def _shares(sizes: Sequence[int], count: int) -> list[list[int]]:
    """Indexes, dealt out evenly by size. The first share holds the largest item."""
    shares: list[list[int]] = [[] for _ in range(count)]
    loads = [0] * count
    for index in sorted(range(len(sizes)), key=sizes.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest].append(index)
        loads[lightest] += sizes[index]
    return shares


class _Child:
    def __init__(self, work: Callable[[list[int]], Any], share: list[int]) -> None:
        reader, writer = os.pipe()
        try:
            self.pid: int | None = os.fork()
        except OSError:
            self.pid = None
        if self.pid == 0:
            try:
                os.close(reader)
                batches = [marshal.dumps(work(share[start : start + _BATCH])) for start in range(0, len(share), _BATCH)]
                with open(writer, "wb") as pipe:
                    for batch in [*batches, None]:
                        marshal.dump(batch, pipe)
            finally:
                os._exit(0)
        os.close(writer)
        self.pipe = open(reader, "rb")  # noqa: SIM115

    def result(self) -> Any:
        results: dict[int, Any] = {}
        try:
            while batch := marshal.load(self.pipe):
                results |= marshal.loads(batch)
        except EOFError:
            return None
        return results

    def close(self) -> None:
        self.pipe.close()
        if self.pid:
            os.kill(self.pid, 9)
            os.waitpid(self.pid, 0)
