"""Keep pairs' verdicts in step with the items' rules and the study's thresholds."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import F

from robustness.logic.follow_ups import keeps_words
from robustness.logic.measuring import for_item_rules
from robustness.logic.verdicts import Measurement, PairVerdict, Thresholds, decide
from robustness.models import PairResult, PairResultQuerySet, Study
from suites.models import Item, Suite
from tqautotest.core import jobs
from tqautotest.core.batches import batches
from tqautotest.scoring.comparison.figures import Counts

_RULE_FIELDS = ("rules_before", "rules_after", "rules_revision")
_VERDICT_FIELDS = ("automatic_verdict", "automatic_reason")


def apply_rules(results: Sequence[PairResult]) -> None:
    """Note, without saving, what the items' own rules say of follow-ups that keep their words."""
    by_item = defaultdict(list)
    for result in results:
        if result.pair.sentence.item_id and keeps_words(result.pair.relation):
            by_item[result.pair.sentence.item_id].append(result)
    for item_ids in batches(by_item):
        for item_id, (revision, rules) in Item.objects.filter(pk__in=item_ids).rules().items():
            for result in by_item[item_id]:
                before, after = map(rules.classify, for_item_rules(result.observation.translated))
                result.rules_before, result.rules_after = before.verdict, after.verdict
                result.rules_revision = revision


def settle(result: PairResult, thresholds: Thresholds) -> None:
    rule_verdicts = result.rules_before, result.rules_after
    reason = decide(Measurement(**result.measurement), thresholds, rule_verdicts)
    result.automatic_verdict, result.automatic_reason = reason.verdict, reason


def stale(results: PairResultQuerySet) -> PairResultQuerySet:
    return results.filter(rules_revision__lt=F("pair__sentence__item__revision"))


def follow_new_rules(*, suite: Suite, item_ids: Collection[int], **_: Any) -> None:
    results = PairResult.objects.filter(rules_revision__isnull=False)
    if results.filter(pair__sentence__item__among=set(item_ids)).exists():
        payload = {"suite": suite.pk}
        jobs.enqueue(kind="rejudge", title="Updating robustness verdicts", payload=payload)


def rejudge_suite(*, suite: Suite, run: jobs.Run) -> None:
    for study in suite.studies.all():
        outdated = stale(PairResult.objects.filter(pair__sentence__study=study))
        for batch in batches(list(outdated.values_list("pk", flat=True)), 1000):
            rows = PairResult.objects.filter(pk__in=batch)
            results = list(rows.select_related("pair__sentence", "observation"))
            apply_rules(results)
            with transaction.atomic():
                suite.lock()
                run.confirm_lease()
                # A newer job may have been quicker, and thresholds may have moved.
                revisions = dict(rows.values_list("pk", "rules_revision"))
                newer = [r for r in results if (revisions.get(r.pk) or 0) < (r.rules_revision or 0)]
                thresholds = Study.objects.filter(pk=study.pk).values_list("thresholds", flat=True)
                _save(newer, Thresholds(**thresholds.first() or {}), _RULE_FIELDS)


@transaction.atomic
def set_thresholds(*, study: Study, thresholds: Thresholds) -> None:
    study.suite.lock()
    study.thresholds = asdict(thresholds)
    study.save(update_fields=["thresholds"])
    _save(PairResult.objects.filter(pair__sentence__study=study), thresholds)


def counts_under(study: Study, thresholds: Thresholds) -> dict[int, Counts]:
    """Holds, violated and tbd by report id, as these thresholds would make them."""
    tallies: dict[int, Counter[str]] = defaultdict(Counter)
    rows = PairResult.objects.filter(pair__sentence__study=study).values_list(
        "report", "observation__decision", "measurement", "rules_before", "rules_after"
    )
    for report_id, decision, measurement, before, after in rows.iterator():
        automatic = decide(Measurement(**measurement), thresholds, (before, after)).verdict
        tallies[report_id][decision or automatic] += 1
    return {pk: Counts(*(tally[v] for v in PairVerdict)) for pk, tally in tallies.items()}


def _save(results: Iterable[PairResult], thresholds: Thresholds, also: Sequence[str] = ()) -> None:
    """Rows with equal values share a statement."""
    fields = (*_VERDICT_FIELDS, *also)
    groups = defaultdict(list)
    for result in results:
        settle(result, thresholds)
        groups[tuple(getattr(result, field) for field in fields)].append(result.pk)
    for values, keys in groups.items():
        for batch in batches(keys):
            PairResult.objects.filter(pk__in=batch).update(**dict(zip(fields, values, strict=True)))
