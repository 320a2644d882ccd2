"""Bulk acceptance and sheet import, and the decisions that are made meanwhile."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.commands import baseline
from benchmarks.figures import Figure, ratio
from benchmarks.scratch import databases, scratch_installation
from benchmarks.workloads import Workload, multiplied


def figures(real: Workload) -> Iterator[Figure]:
    bare = min(baseline(real).seconds for _ in range(3))
    for database in databases():
        seen = _measure(real, database, "acceptance")
        idle, seconds = seen["idle"], seen["seconds"]
        note = f"{seconds:.1f} s, or {seconds / idle:.0f} idle decisions"
        # The target is 5 s on a machine where the baseline takes half a second.
        yield ratio(f"Accepting 1,578 suggestions, {database}", seconds, bare, 10, note)
        note = f"idle {idle * 1000:.0f} ms, worst {seen['worst'] * 1000:.0f} ms"
        yield ratio("  Median decision meanwhile", seen["median"], idle, 3, note)
        usual = _measure(real, database, "sheet")
        with tempfile.TemporaryDirectory() as folder:
            large = _measure(multiplied(real, 10, Path(folder)), database, "sheet")
        note = ", ".join(f"{s['rows']:,} rows in {s['seconds']:.1f} s" for s in (usual, large))
        work = f"Sheet import, ten times the rows, {database}"
        yield ratio(work, large["seconds"], usual["seconds"], 12, note)


def _measure(workload: Workload, database: str, work: str) -> Any:
    with scratch_installation(database) as installation:
        workload.adopt_in(installation)
        workload.evaluate_in(installation)
        return installation.call(f"benchmarks.at_scale.batch_review:{work}")
