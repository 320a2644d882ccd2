"""What jobs that record many judgements have in common."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from itertools import chain
from typing import Any, TypeVar
from uuid import UUID, uuid4, uuid5

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from reports.evaluation.scope import Scope
from reports.models import Judgement, Output
from suites.models import Suite
from tqautotest.core import jobs
from tqautotest.core.batches import batches
from tqautotest.core.models import Job
from tqautotest.errors import InputError
from tqautotest.formats.text import normal_form

T = TypeVar("T")

_STEPS_AT_ONCE = 5
# Fewer than `verdicts` reclassifies on the spot, so that the next step sees the new verdicts.
_OUTPUTS_AT_ONCE = 40
# How long the job leaves the lock alone, for each second that it held it. While people are
# deciding it rests longer, so that most of their decisions wait little or not at all.
_REST_ALONE, _REST_IN_COMPANY = 0.2, 1.0
# SQLite's waiting writers poll less often the longer they wait, but at least ten times a second.
_LONGEST_REST = 0.11
_LATELY = timedelta(minutes=2)
_JUDGEMENTS_SEARCHED = 500


def jobs_of(suite: Suite, user: User, *kinds: str) -> QuerySet[Job]:
    """Newest first."""
    return user.jobs.filter(kind__in=kinds, payload__suite=suite.pk).order_by("-pk")


def start(*, kind: str, title: str, scope: Scope, user: User, **details: Any) -> Job:
    payload = {"suite": scope.suite.pk, "reports": list(scope.report_ids), "batch": str(uuid4())}
    return jobs.enqueue(kind=kind, title=title, payload=payload | details, user=user)


def scope_and_author(job: Job) -> tuple[Scope, User]:
    user = job.created_by
    suite = Suite.objects.of(user).filter(pk=job.payload["suite"]).first() if user else None
    if user is None or suite is None:
        raise InputError("The suite is gone, or you no longer review it.")
    return Scope(suite, job.payload["reports"]), user


def request_id(job: Job, output_id: int) -> UUID:
    """The same on each try of the job, so that its judgements count once and can be found."""
    return uuid5(UUID(job.payload["batch"]), str(output_id))


def in_short_transactions(
    step: Callable[[Any], T], entries: Sequence[Any], *, suite: Suite, run: jobs.Run
) -> list[T]:
    """Do `step` for each entry under the suite's lock, letting colleagues' decisions in between."""
    parts = list(batches(entries, _STEPS_AT_ONCE))
    return _in_turns(lambda part: [step(entry) for entry in part], parts, suite, run)


def in_rounds(
    step: Callable[[Sequence[Any]], list[T]], entries: Sequence[Any], *, suite: Suite, run: jobs.Run
) -> list[T]:
    """The same for a `step` that takes many entries, each beginning with an output's id.

    A token can settle its item's other outputs. So no step gets two outputs of one sentence, and
    those keep their order. The outcomes are in the order of `entries`.
    """
    outputs = Output.objects.filter(pk__among={entry[0] for entry in entries})
    sources = dict(outputs.values_list("pk", "item__source"))
    seen: Counter[str] = Counter()
    rounds = defaultdict(list)
    for number, entry in enumerate(entries):
        sentence = normal_form(sources.get(entry[0], str(entry[0])))
        seen[sentence] += 1
        rounds[seen[sentence]].append(number)
    parts = [part for each in rounds.values() for part in batches(each, _OUTPUTS_AT_ONCE)]
    outcomes = _in_turns(lambda part: step([entries[n] for n in part]), parts, suite, run)
    by_number = dict(zip(chain.from_iterable(parts), outcomes, strict=True))
    return [by_number[number] for number in range(len(entries))]


def _in_turns(
    step: Callable[[Sequence[Any]], list[T]],
    parts: Sequence[Sequence[Any]],
    suite: Suite,
    run: jobs.Run,
) -> list[T]:
    outcomes: list[T] = []
    total, held, has_company = sum(map(len, parts)), 0.0, False
    for part in parts:
        has_company = has_company or _someone_is_deciding()
        time.sleep(min(held * (_REST_IN_COMPANY if has_company else _REST_ALONE), _LONGEST_REST))
        with transaction.atomic():
            suite.lock()
            start = time.monotonic()
            outcomes += step(part)
            run.progress(len(outcomes), total)
            run.confirm_lease()
        held = time.monotonic() - start
    return outcomes


def _someone_is_deciding() -> bool:
    """In any suite, since they share SQLite's one writer and the processor."""
    newest = Judgement.objects.values("pk")[:_JUDGEMENTS_SEARCHED]
    by_jobs, since = (Judgement.Source.BULK, Judgement.Source.SHEET), timezone.now() - _LATELY
    latest = Judgement.objects.filter(pk__in=newest, created_at__gt=since)
    return latest.exclude(source__in=by_jobs).exists()
