"""How a suite's suggestions stand, for frequent requests. Usually one query settles it."""

from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Exists, OuterRef, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Abs, Cast, Coalesce, Greatest

from reports.evaluation.scope import Scope, yellow_outputs
from reports.models import SuggestionRun
from reports.suggestions.learning import CHANGES_WORTH_LEARNING, changes_in, refresh_suggestions
from reports.suggestions.track_record import TrackRecord, recorded_judgements, track_record
from suites.models import Suite
from tqautotest.core.bulk import count_of
from tqautotest.core.compiled import rows_of
from tqautotest.core.models import Job


class SuggestionState(NamedTuple):
    record: TrackRecord
    is_learning: bool


def suggestion_state(suite: Suite) -> SuggestionState:
    """Starts learning if it is due."""
    rows = rows_of(_since_last_run, suite)
    if not rows:
        return SuggestionState(track_record(suite), refresh_suggestions(suite=suite, eager=False))
    job_state, has_new_yellow, changes, *record = rows[0]
    is_idle = job_state in (None, Job.State.DONE)
    is_current = is_idle and not has_new_yellow and changes < CHANGES_WORTH_LEARNING
    is_learning = not is_current and refresh_suggestions(suite=suite, eager=False)
    return SuggestionState(TrackRecord(*record), is_learning)


def _since_last_run(suite: Suite) -> QuerySet[Any]:
    def then(name: str) -> Coalesce:
        return Coalesce(
            Cast(KT(f"basis__{name}"), BigIntegerField()), 0, output_field=BigIntegerField()
        )

    changes = (Abs(count_of(rows) - then(name)) for name, rows in changes_in(suite).items())
    new_yellow = yellow_outputs(Scope(suite)).filter(pk__gt=OuterRef("newest"))
    run = SuggestionRun.objects.filter(suite=suite).alias(newest=then("output"))
    record = map(count_of, recorded_judgements(suite))
    return run.values_list("job__state", Exists(new_yellow), Greatest(*changes), *record)
