"""Steps and observes a rollout's tables on several cores. The engine does not hold Python's lock."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

FEWEST_TABLES = 256  # for a thread; fewer are done before it wakes


class Threads(ThreadPoolExecutor):
    def __init__(self, count: int = 1) -> None:
        super().__init__(count, "shuangsheng-tables")
        self._count = count

    def share(self, work: Callable[[slice], None], tables: int) -> None:
        shares = min(self._count, tables // FEWEST_TABLES)
        if shares < 2:
            work(slice(None))
        else:
            list(self.map(work, [slice(tables * n // shares, tables * (n + 1) // shares) for n in range(shares)]))
