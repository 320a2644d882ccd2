"""Time the jobs that record many judgements, and a reviewer who works beside them."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median

from django.contrib.auth.models import User
from django.db import connection

from benchmarks.at_scale.timing import Visitor, vacuum
from reports.evaluation.scope import Scope, yellow_outputs
from reports.models import Result, Suggestion
from reports.review import bulk, queue_sheet
from reports.review.batch_jobs import start
from tqautotest.core import jobs
from tqautotest.core.models import Job

SUGGESTIONS = 1578
IDLE_DECISIONS = 10
# Varied, or the reviewer would fall into step with the job's turns.
SECONDS_TO_THINK = 0.05, 0.25


def acceptance() -> dict[str, float]:
    visitor = Visitor()
    scope = Scope(visitor.suite)
    ids = list(yellow_outputs(scope).values_list("pk", flat=True))
    offered, others = ids[:SUGGESTIONS], ids[SUGGESTIONS:]
    Suggestion.objects.bulk_create(
        Suggestion(output_id=pk, verdict="correct", confidence=1) for pk in offered
    )
    offers = [bulk.Offer(pk, "correct", 1) for pk in offered]
    vacuum()
    decisions = _decisions(visitor, others)
    idle = median(next(decisions) for _ in range(IDLE_DECISIONS))
    with ThreadPoolExecutor(1) as pool:
        accepting = pool.submit(_job, scope, bulk.ACCEPT, offers=offers)
        busy = [next(decisions)]
        while not accepting.done() and (seconds := next(decisions, None)):
            busy.append(seconds)
    return accepting.result() | {"idle": idle, "median": median(busy), "worst": max(busy)}


def sheet() -> dict[str, float]:
    """A verdict for every yellow output."""
    scope = Scope(Visitor().suite)
    outputs = yellow_outputs(scope).exclude(text="").values_list("pk", flat=True)
    answers = [(pk, "correct", "row") for pk in outputs]
    return _job(scope, queue_sheet.IMPORT, answers=answers, blank=0) | {"rows": len(answers)}


def _decisions(visitor: Visitor, output_ids: list[int]) -> Iterator[float]:
    rng = Random(0)
    for pk in output_ids:
        time.sleep(rng.uniform(*SECONDS_TO_THINK))
        began = time.perf_counter()
        visitor.decide(Result(output_id=pk))
        yield time.perf_counter() - began


def _job(scope: Scope, kind: str, **details: object) -> dict[str, float]:
    began, cpu = time.perf_counter(), time.thread_time()
    with jobs.run_here():
        job = start(kind=kind, title=kind, scope=scope, user=User.objects.get(), **details)
    taken = {"seconds": time.perf_counter() - began, "cpu": time.thread_time() - cpu}
    job.refresh_from_db()
    connection.close()
    if job.state != Job.State.DONE:
        raise RuntimeError(f"The job is {job.state}. {job.error}")
    return taken
