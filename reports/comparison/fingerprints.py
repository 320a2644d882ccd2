"""Digests of every stored value that a comparison reads.

They come from the rows themselves, so no writer has to announce a change. Whoever makes `grids`
or `open_cases` read another column adds it here.
"""

import hashlib
from collections.abc import Collection
from typing import Any

from django.db.models import Expression, Q, QuerySet, Value
from django.db.models.functions import Length

from reports.models import Judgement, Output, Report, Result, Suggestion, Ticket
from suites.models import Item, Phenomenon, Placement
from tqautotest.core.bulk import Joined
from tqautotest.core.compiled import rows_of


def verdicts_fingerprint(suite_id: int, reports: Collection[Report]) -> str:
    """What `load_grid` reads, besides the reports' own fields."""
    report_ids = frozenset(report.pk for report in reports)
    return digest(
        *(rows_of(part, suite_id) for part in (_places, _items, _outputs)),
        rows_of(_placements, frozenset(report.test_set_id for report in reports)),
        sorted(rows_of(_results, report_ids)),
    )


def plan_fingerprint(suite_id: int) -> str:
    """What `load_open_cases` reads besides."""
    parts = _judgements, _accepted_outputs, _suggestions, _tickets
    return digest(*(rows_of(part, suite_id) for part in parts))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _places(suite_id: int) -> QuerySet[Any]:
    places = Phenomenon.objects.filter(category__suite=suite_id).order_by("pk")
    return places.values_list("pk", "name", "category", "category__name")


def _items(suite_id: int) -> QuerySet[Any]:
    # An id may hold a comma, so it comes with its length.
    columns = "pk", "phenomenon", "rules_key", "revision", "faulty", "code", Length("code")
    return _joined(Item.objects.filter(suite=suite_id), *columns)


def _outputs(suite_id: int) -> QuerySet[Any]:
    return _joined(Output.objects.filter(item__suite=suite_id), "pk", "verdict")


def _placements(test_set_ids: Collection[int]) -> QuerySet[Any]:
    return _joined(Placement.objects.filter(test_set__in=test_set_ids), "test_set", "item")


def _results(report_ids: Collection[int]) -> QuerySet[Any]:
    """An output belongs to one item."""
    results = Result.objects.filter(report__in=report_ids).values_list("report")
    skipped = Q(decision__gt="")
    return results.annotate(
        outputs=Joined("output"),
        skipped=Joined("output", filter=skipped),
        decisions=Joined("decision", filter=skipped),
    )


def _judgements(suite_id: int) -> QuerySet[Any]:
    columns = "pk", "kind", "case_id", "verdict", "source", "apply_tokens"
    return _joined(Judgement.objects.filter(suite=suite_id), *columns)


def _accepted_outputs(suite_id: int) -> QuerySet[Any]:
    accepted = Judgement.objects.filter(suite=suite_id, source=Judgement.Source.BULK)
    return _joined(Output.objects.filter(pk__in=accepted.values("case_id")), "pk", "reason")


def _suggestions(suite_id: int) -> QuerySet[Any]:
    suggestions = Suggestion.objects.filter(output__item__suite=suite_id)
    return _joined(suggestions, "pk", "verdict", "confidence")


def _tickets(suite_id: int) -> QuerySet[Any]:
    """A ticket never changes, and its key is random."""
    return _joined(Ticket.objects.filter(suite=suite_id), "pk", "case_id", "key")


def _joined(rows: QuerySet[Any], *columns: str | Expression) -> QuerySet[Any]:
    """One row with each column as a text, which is many times as fast as fetching the rows."""
    ungrouped = rows.order_by().annotate(all=Value(1)).values("all")
    return ungrouped.annotate(**{f"all_{n}": Joined(each) for n, each in enumerate(columns)})
