"""A request for stored reports, which reuses the figures that this process made from equal data."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from reports.comparison.fingerprints import digest, plan_fingerprint, verdicts_fingerprint
from tqautotest.scoring.comparison.compute import compare
from tqautotest.scoring.comparison.estimates import with_estimate
from tqautotest.scoring.comparison.figures import Comparison
from tqautotest.scoring.comparison.grid import Grid
from tqautotest.scoring.comparison.request import ComparisonRequest

if TYPE_CHECKING:
    from reports.comparison.choosing import StoredReports  # noqa: F401

T = TypeVar("T")


class RememberedRequest(ComparisonRequest["StoredReports"]):
    """A key is None where the data changed while it was read. Nothing is then kept."""

    @cached_property
    def grid(self) -> Grid:
        return self._keyed_grid[1]

    @cached_property
    def sampled_grid(self) -> Grid:
        return replace(self.grid, cases=self._keyed_cases[1])

    @cached_property
    def comparison(self) -> Comparison:
        key, grid = self._keyed_grid
        return _derived(key, ("comparison", self.method), lambda: compare(grid, self.method))

    @cached_property
    def estimated(self) -> Comparison:
        return self.of_sample("estimate", lambda: with_estimate(self.sampled_grid, self.comparison))

    def of_sample(self, name: str, compute: Callable[[], T]) -> T:
        """For a figure that depends only on `sampled_grid` and `method`."""
        return _derived(self._keyed_cases[0], (name, self.method), compute)

    @cached_property
    def _keyed_grid(self) -> tuple[str | None, Grid]:
        key = self._grid_key()
        return _loaded(
            key,
            lambda: self.source.grid(include_suspect=self.include_suspect),
            lambda: self._grid_key() == key,
        )

    @cached_property
    def _keyed_cases(self) -> tuple[str | None, Any]:
        grid_key, grid = self._keyed_grid
        if grid_key is None:
            return None, self.source.open_cases(grid)
        plan = plan_fingerprint(self._suite_id)
        return _loaded(
            digest(grid_key, plan),
            lambda: self.source.open_cases(grid),
            lambda: (self._grid_key(), plan_fingerprint(self._suite_id)) == (grid_key, plan),
        )

    @property
    def _suite_id(self) -> int:
        return next(iter(self.source.reports.values())).test_set.suite_id

    def _grid_key(self) -> str | None:
        source = self.source
        if not source.reports:
            return None
        return digest(
            source.description(),
            self.include_suspect,
            verdicts_fingerprint(self._suite_id, list(source.reports.values())),
        )


def _loaded(
    key: str | None, load: Callable[[], T], is_unchanged: Callable[[], bool]
) -> tuple[str | None, T]:
    if key and (known := _memory(key)):
        return key, known[0]
    value = load()
    if not key or not is_unchanged():
        return None, value
    _memory(key)[:] = [value]
    return key, value


@lru_cache(maxsize=40)
def _memory(key: str) -> list[Any]:
    """Empty, or the key's value. Requests share it, so it must be of a frozen class."""
    return []


def _derived(key: str | None, what: object, compute: Callable[[], T]) -> T:
    return _loaded(key and digest(key, what), compute, lambda: True)[1]
