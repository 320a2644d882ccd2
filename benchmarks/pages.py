"""Pages with many results, many engines and many reviewers."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

from benchmarks.commands import baseline
from benchmarks.figures import Figure, ratio
from benchmarks.scratch import POSTGRESQL, databases, scratch_installation
from benchmarks.workloads import Workload, multiplied

RESULTS = 1_000_000
WORKERS = 2
TOUR = "benchmarks.at_scale.timing:tour"
HEAVY_WORK = "benchmarks.at_scale.heavy_work:decisions_during"
COMPARISON = "benchmarks.at_scale.timing:comparison"


def at_a_million(real: Workload, rounds: int) -> Iterator[Figure]:
    for database in databases():
        with scratch_installation(database) as young, scratch_installation(database) as old:
            for installation in young, old:
                real.adopt_in(installation)
                real.evaluate_in(installation)
            old.call("benchmarks.at_scale.growth:grow", RESULTS)
            # In turns, so that a slow spell of the machine does not fall on one size alone.
            tours = [[each.call(TOUR) for each in (young, old)] for _ in range(rounds)]
        small, large = (_best(at_one_size) for at_one_size in zip(*tours, strict=True))
        yield Figure(f"On {database}", "", note=f"{_size(small)}, against {_size(large)}")
        for page, before in small["pages"].items():
            after = large["pages"][page]
            note = (
                f"{before['seconds'] * 1000:.0f} → {after['seconds'] * 1000:.0f} ms, "
                f"{before['queries']} → {after['queries']} queries"
            )
            figure = ratio(f"  {page}", after["seconds"], before["seconds"], 2, note)
            yield figure._replace(met=figure.met and before["queries"] == after["queries"])


def comparison(real: Workload, many_engines: Workload, rounds: int) -> Iterator[Figure]:
    for database in databases():
        with scratch_installation(database) as installation:
            many_engines.adopt_in(installation)
            many_engines.evaluate_in(installation)
            turns = [(baseline(real), installation.call(COMPARISON)) for _ in range(rounds)]
        bare = min(run.seconds for run, _ in turns)
        page = min((page for _, page in turns), key=lambda page: page["seconds"])
        work = f"Comparison page, {page['engines']} engines, {database}"
        yield ratio(work, page["seconds"], bare, 0.15, f"{page['seconds'] * 1000:.0f} ms")


def heavy_work(real: Workload) -> Iterator[Figure]:
    for database in databases():
        with scratch_installation(database) as installation:
            real.adopt_in(installation)
            real.evaluate_in(installation)
            large = multiplied(real, 10, installation.home)
            seen = installation.call(HEAVY_WORK, large.suite, large.source, large.outputs[0])
        for name, times in seen.items():
            note = "{worst:.2f} s against {idle:.3f} s; the work took {all:.1f} s".format(**times)
            work = f"Worst decision during {name.lower()}, {database}"
            yield ratio(work, times["worst"], times["idle"], 80, note)


def crowd(real: Workload) -> Iterator[Figure]:
    work = "20 reviewers while 20 reports are evaluated"
    if POSTGRESQL not in databases():
        yield Figure(work, "not run", note="It needs the PostgreSQL and Redis servers.")
        return
    with scratch_installation(POSTGRESQL, redis=True) as installation, ExitStack() as stack:
        real.adopt_in(installation)
        real.evaluate_in(installation)
        serve = installation.running("tqautotest", "serve", "--port=0", ready=r"at (http\S+)/ ")
        url = stack.enter_context(serve)[1]
        for _ in range(WORKERS):
            worker = ("celery", "-A", "tqautotest", "worker", "--pool=solo", "--loglevel=INFO")
            stack.enter_context(installation.running(*worker, ready=r" ready\."))
        folder = real.source.parent
        seen = installation.call("benchmarks.at_scale.crowd:review_during_evaluation", url, folder)
        problems = seen["problems"] + installation.logged_errors()
    note = f"{seen['decisions']} decisions in {seen['seconds']:.0f} s"
    found = f"{len(problems)} faults"
    yield Figure(work, found, "none", not problems, "; ".join([note, *problems[:5]]))
    seconds, bare = seen["decision_seconds"], min(baseline(real).seconds for _ in range(3))
    # The target is 381 ms on a machine where the baseline takes half a second.
    yield ratio("  Median decision", seconds, bare, 0.76, f"{seconds * 1000:.0f} ms")


def _best(tours: Sequence[dict[str, Any]]) -> dict[str, Any]:
    pages = {
        name: min((tour["pages"][name] for tour in tours), key=lambda page: page["seconds"])
        for name in tours[0]["pages"]
    }
    return tours[0] | {"pages": pages}


def _size(tour: dict[str, Any]) -> str:
    return f"{tour['results']:,} results ({tour['yellow']:,} distinct yellow outputs)"
