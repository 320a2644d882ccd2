"""Record tokens on yellow outputs that nobody has judged, in a few statements however many.

Such a decision meets nobody, so it takes effect and needs no notice. All else is left to `judge`.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef, QuerySet, Subquery, prefetch_related_objects

from reports.evaluation.scope import Scope
from reports.evaluation.verdicts import follow_tokens
from reports.models import Judgement, Output, Result, ReviewSettings
from reports.models.judgements import OUTPUT_KIND
from reports.review.case_history import Purpose, Source
from reports.review.kinds import KINDS, Decision
from reports.review.settings import is_drawn
from suites.models import Item, ItemChange, Suite, Token
from suites.services.editing import REVIEWED
from suites.services.item_store import Cause
from suites.services.judged_tokens import store_tokens, write_tokens
from suites.signals import rules_changed
from tqautotest.formats.text import MAX_SHOWN, normal_form
from tqautotest.scoring.rules.fields import sides
from tqautotest.scoring.rules.kinds import TOKEN
from tqautotest.scoring.rules.verdicts import Reason, Verdict

_ORIGINS = {Source.SUGGESTION: Token.Origin.SUGGESTION, Source.BULK: Token.Origin.BULK}
_BY_TOKEN = {side.verdict: Reason(side.reason) for side in sides(TOKEN)}


def token_cause(source: Judgement.Source, user: User) -> Cause:
    return Cause(user, REVIEWED, _ORIGINS.get(source, Token.Origin.REVIEW))


def judge_first(*, scope: Scope, decisions: Sequence[Decision], user: User) -> dict[int, Judgement]:
    """The judgements that it made, by output. The caller holds the suite's lock.

    The decisions have one source, and concern different sentences: see `batch_jobs.in_rounds`.
    """
    asked = {
        each.case_id: each
        for each in decisions
        if each.apply_tokens
        and each.purpose == Purpose.QUEUE
        and each.verdict in KINDS[OUTPUT_KIND].verdicts
    }
    outputs = _untouched(scope.suite, asked)
    if not outputs:
        return {}
    source = decisions[0].source
    is_read = source != Source.BULK
    changes = _write_tokens(scope.suite, outputs, asked, token_cause(source, user))
    change_ids = {item_id: change.pk for item_id, change in changes.items()}
    made = Judgement.objects.bulk_create(
        Judgement(
            suite=scope.suite,
            kind=OUTPUT_KIND,
            case_id=output.pk,
            verdict=asked[output.pk].verdict,
            apply_tokens=True,
            purpose=Purpose.QUEUE,
            source=source,
            rule_verdict=output.verdict,
            rule_reason=output.reason,
            suggested_verdict=_suggested(output) if is_read else "",
            effects={"change": change_ids.get(output.item_id), "decisions": []},
            wants_second=is_read and is_drawn(output.pk, output.second_review_percent or 0),
            report_ids=list(scope.report_ids),
            request_id=asked[output.pk].request_id,
            author=user,
        )
        for output in outputs
    )
    return {judgement.case_id: judgement for judgement in made}


def _untouched(suite: Suite, asked: Mapping[int, Decision]) -> list[Any]:
    request_ids = [each.request_id for each in asked.values() if each.request_id]
    was_sent = Exists(Judgement.objects.filter(request_id__in=request_ids))
    # By their keys alone, or SQLite would go through all of the suite's items.
    return [
        output
        for output in _with_circumstances().filter(pk__in=asked).annotate(was_sent=was_sent)
        if output.item.suite_id == suite.pk
        and not (output.is_judged or output.is_skipped or output.was_sent)
        and output.verdict == Verdict.TBD
        and 0 < len(output.text) <= MAX_SHOWN
    ]


@cache
def _with_circumstances() -> QuerySet[Any]:
    """Outputs with all that a judgement depends on. Building it takes longer than running it."""
    judged = Judgement.objects.filter(kind=OUTPUT_KIND, case_id=OuterRef("pk"), undone_by=None)
    siblings = Output.objects.filter(item=OuterRef("item"))
    settings = ReviewSettings.objects.filter(suite=OuterRef("item__suite"))
    outputs = Output.objects.annotate(
        # Not `standing`, for which SQLite would read every judgement.
        is_judged=Exists(judged.exclude(undoes__gt=0)),
        is_skipped=Exists(Result.objects.filter(output=OuterRef("pk"), decision__gt="")),
        is_replaced=Exists(Item.objects.filter(predecessor=OuterRef("item"))),
        is_lagging=Exists(siblings.filter(revision__lt=OuterRef("item__revision"))),
        second_review_percent=Subquery(settings.values("second_review_percent")),
        language=F("item__suite__target_language"),
    )
    return outputs.select_related("suggestion", "item__phenomenon__category").order_by("pk")


def _write_tokens(
    suite: Suite, outputs: list[Any], asked: Mapping[int, Decision], cause: Cause
) -> dict[int, ItemChange]:
    wanted = {o.item_id: (o.text, asked[o.pk].verdict == Verdict.CORRECT) for o in outputs}
    alone = {output.item_id: output for output in outputs if _settles_only_itself(output)}
    others = {item_id: token for item_id, token in wanted.items() if item_id not in alone}
    changes = write_tokens(suite=suite, wanted=others, cause=cause) if others else {}
    items = {item_id: output.item for item_id, output in alone.items()}
    prefetch_related_objects(list(items.values()), "tokens")
    stored, revised = store_tokens(items.items(), wanted, cause, outputs[0].language)
    if revised:
        settled = [alone[item_id].pk for item_id in revised]
        follow_tokens(
            reasons={pk: _BY_TOKEN[asked[pk].verdict] for pk in settled}, item_ids=revised
        )
        rules_changed.send(Item, suite=suite, item_ids=revised, outputs_follow=True)
    return changes | stored


def _settles_only_itself(output: Any) -> bool:
    """Whether its token leaves every other output as it is, so that none need be classified."""
    has_versions = output.is_replaced or output.item.predecessor_id
    reaches_further = has_versions or output.item.phenomenon.category.lenient or output.is_lagging
    # A time-out is also named in its reports' warnings.
    is_plain = output.reason != Reason.TIMEOUT and normal_form(output.text) == output.text
    return is_plain and not reaches_further


def _suggested(output: Output) -> str:
    suggestion = getattr(output, "suggestion", None)
    return suggestion.verdict if suggestion and suggestion.is_worth_showing else ""
