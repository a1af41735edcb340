"""Share pure work between processes, with the same result as doing it in one."""

import marshal
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Characters of input below which a fork costs more than it saves.
WORTH_A_PROCESS = 150_000
_MOST_PROCESSES = 4
# Enough for the processes to finish together, and few enough for one byte to name each.
_BATCHES = 128


def available_processes() -> int:
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_PROCESSES)


def spread(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    sizes: Sequence[int],
    processes: int,
    meanwhile: Callable[[], object] | None = None,
) -> list[Result]:
    """`[work(item) for item in items]`. Results must be plain data, which marshal can carry.

    `meanwhile` is something that this process would do later anyway. It is called only if others can start the work.
    multiprocessing would take longer to import and start than most conversions take.
    """
    worthwhile = min(len(items), sum(sizes) // WORTH_A_PROCESS)
    helpers = min(processes - 1, max(worthwhile - 1, 1 if meanwhile and items else 0))
    if helpers < 1:
        return [work(item) for item in items]
    queue = _Queue(_batches(sizes))

    def finished_batches() -> Iterator[dict[int, Result]]:
        for batch in queue:
            yield {index: work(items[index]) for index in batch}

    children = [_Child(finished_batches) for _ in range(helpers)]
    results: dict[int, Result] = {}
    try:
        if meanwhile:
            meanwhile()
        for source in [finished_batches(), *(child.finished_batches() for child in children)]:
            for finished in source:
                results |= finished
    finally:
        queue.close()
        for child in children:
            child.close()
    # If a child failed, doing its share here gives the result, or the same error with its traceback.
    return [results[index] if index in results else work(item) for index, item in enumerate(items)]


def _batches(sizes: Sequence[int]) -> list[range]:
    """Runs of neighbours, which lie together in memory. The largest come first, so that none is left for last."""
    least = sum(sizes) // _BATCHES + 1
    loads: dict[range, int] = {}
    start = load = 0
    for end, size in enumerate(sizes, 1):
        load += size
        if load >= least or end == len(sizes):
            loads[range(start, end)] = load
            start, load = end, 0
    return sorted(loads, key=loads.__getitem__, reverse=True)


class _Queue:
    """Gives each batch to the first process that asks. A pipe holds their numbers, and a byte is read only once."""

    def __init__(self, batches: list[range]) -> None:
        self.batches = batches
        self.numbers, writer = os.pipe()
        os.write(writer, bytes(range(len(batches))))
        os.close(writer)

    def __iter__(self) -> Iterator[range]:
        while number := os.read(self.numbers, 1):
            yield self.batches[number[0]]

    def close(self) -> None:
        os.close(self.numbers)


class _Child:
    def __init__(self, finished_batches: Callable[[], Iterator[Any]]) -> None:
        reader, writer = os.pipe()
        try:
            self.pid: int | None = os.fork()
        except OSError:
            self.pid = None
        if self.pid == 0:
            try:
                os.close(reader)
                # The pipe would fill up, since the parent reads only when the queue is empty.
                packed = [marshal.dumps(finished) for finished in finished_batches()]
                with open(writer, "wb") as pipe:
                    marshal.dump([len(batch) for batch in packed], pipe)
                    pipe.writelines(packed)
            finally:
                os._exit(0)
        os.close(writer)
        self.pipe = open(reader, "rb")  # noqa: SIM115

    def finished_batches(self) -> Iterator[Any]:
        try:
            lengths = marshal.load(self.pipe)
            # One buffer serves all, since fresh memory costs more than the copying does.
            buffer = memoryview(bytearray(max(lengths, default=0)))
            for length in lengths:
                yield marshal.loads(buffer[: self.pipe.readinto(buffer[:length])])
        except EOFError:
            return

    def close(self) -> None:
        self.pipe.close()
        if self.pid:
            # If our caller ignores SIGCHLD, so do we, and a child that has ended is gone at once.
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self.pid, 9)
                os.waitpid(self.pid, 0)
