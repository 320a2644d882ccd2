"""Record decisions, and take them back. `first_judgements` has a shorter way for the usual one."""

from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction

from reports.evaluation.scope import Scope
from reports.models import Judgement, Report
from reports.models.judgements import OUTPUT_KIND
from reports.review.case_history import WHOLE_CASE, CaseHistory, Purpose, Source
from reports.review.disagreements import ineffective_judgement
from reports.review.encounter import GONE, Outcome, encounter
from reports.review.first_judgements import judge_first
from reports.review.kinds import KINDS, Decision, Kind
from reports.review.notices import notice_for
from reports.review.settings import is_drawn, second_review_percent
from reports.suggestions.track_record import suggested_for
from suites.models import Role, Suite
from tqautotest.errors import InputError


@transaction.atomic
def judge(*, kind: Kind, scope: Scope, decision: Decision, user: User) -> Judgement:
    """Sending the same `request_id` again changes nothing, nor does repeating one's last word.

    The judgement's `notice` is what its author must be told.
    """
    scope.suite.lock()
    if kind.name == OUTPUT_KIND and (
        first := judge_first(scope=scope, decisions=[decision], user=user)
    ):
        return first[decision.case_id]
    return judge_in_full(kind=kind, scope=scope, decision=decision, user=user)


def judge_in_full(*, kind: Kind, scope: Scope, decision: Decision, user: User) -> Judgement:
    """For any decision, with all that it may meet. The caller holds the suite's lock."""
    suite = scope.suite
    if decision.request_id and (sent := Judgement.objects.filter(request_id=decision.request_id)):
        if sent[0].suite_id != suite.pk:
            raise InputError("This request_id was used in another suite. Send a new one.")
        return _with_notice(sent[0], decision)
    if decision.verdict not in kind.verdicts:
        raise InputError(f"A verdict is {' or '.join(kind.verdicts)}.")
    case = kind.summaries(scope, [decision.case_id]).get(decision.case_id)
    if case is None:
        raise InputError(GONE)
    history = kind.history(suite, decision.case_id)
    settled = None
    if decision.purpose == Purpose.RULING:
        settled = _awaiting_ruling(suite, history, user)
        # Only a token replaces a token. Otherwise later reports would follow the old one.
        decision = replace(
            decision, apply_tokens=decision.apply_tokens or WHOLE_CASE in history.deciders
        )
    outcome = encounter(kind, scope, decision, user, history, case)
    own = history.last_word(user.pk)
    if own and not decision.request_id and not settled and _repeats(own, outcome):
        return _with_notice(own, decision)
    judgement = Judgement(
        suite=suite,
        kind=kind.name,
        case_id=decision.case_id,
        verdict=decision.verdict,
        source=decision.source,
        rule_verdict=case.verdict,
        rule_reason=case.reason,
        report_ids=list(scope.report_ids),
        request_id=decision.request_id,
        author=user,
    )
    # A later answer may meet a suggestion that was learnt from the first.
    if not history.standing and case.verdict not in kind.verdicts:
        judgement.suggested_verdict = suggested_for(judgement)
    _carry_out(judgement, scope, replace(outcome, follows=settled or outcome.follows))
    if not history.standing and judgement.apply_tokens == decision.apply_tokens:
        return judgement  # It met nobody, and did all that was asked.
    return _with_notice(judgement, decision)


def rule(*, second: Judgement, verdict: str, user: User) -> Judgement:
    """Settle a case in all reports, with a token if a reviewer applied one."""
    report_ids = list(Report.objects.of_suite(second.suite).values_list("pk", flat=True))
    decision = Decision(second.case_id, verdict, apply_tokens=False, purpose=Purpose.RULING)
    scope = Scope(second.suite, report_ids)
    return judge(kind=KINDS[second.kind], scope=scope, decision=decision, user=user)


@transaction.atomic
def undo(*, judgement: Judgement, user: User) -> None:
    """Take back a judgement with its tokens. Undoing it twice changes nothing."""
    suite, kind = judgement.suite, KINDS[judgement.kind]
    suite.lock()
    history = kind.history(suite, judgement.case_id)
    if judgement not in history.standing:
        return
    judgement = history.standing[history.standing.index(judgement)]  # As it is now.
    if judgement.author_id != user.pk and not _is_owner(suite, user):
        raise InputError("Only its author or an owner of the suite can undo a judgement.")
    if later := history.built_on(judgement):
        if judgement.source != Source.BULK:
            raise InputError(f"{later[-1].author} decided this output again. Undo that first.")
        kind.hand_over(judgement, later[0])
        later[0].save(update_fields=["effects"])
    elif judgement.effects is not None:
        kind.take_back(judgement, user)
    copied = ("kind", "case_id", "verdict", "apply_tokens", "purpose", "source", "report_ids")
    undoing = suite.judgements.create(
        **{field: getattr(judgement, field) for field in copied}, undoes=judgement, author=user
    )
    for second in history.standing:
        if second.follows_id == judgement.pk and second.purpose == Purpose.SECOND:
            _reconsider(second, turn=undoing.pk)


def undo_request(*, scope: Scope, request_id: UUID, user: User) -> None:
    """For the desk, which knows its decisions by the ids that it gave them."""
    if judgement := scope.suite.judgements.filter(request_id=request_id).first():
        undo(judgement=judgement, user=user)


def _carry_out(judgement: Judgement, scope: Scope, outcome: Outcome, **more_effects: int) -> None:
    kind, decision = KINDS[judgement.kind], outcome.decision
    judgement.purpose, judgement.follows = decision.purpose, outcome.follows
    judgement.apply_tokens = decision.apply_tokens and kind.has_tokens
    judgement.wants_second = _drawn_for_second_review(scope, decision)
    if outcome.takes_effect:
        judgement.effects = kind.apply(scope, decision, judgement.author) | more_effects
    judgement.save()


def _reconsider(second: Judgement, turn: int) -> None:
    """The first opinion is undone, so this one is treated as if it had never met it."""
    kind, scope = KINDS[second.kind], Scope(second.suite, second.report_ids or ())
    history = kind.history(second.suite, second.case_id)
    if (history.last_word(second.author_id) or second).verdict != second.verdict:
        return  # Its author has changed their mind.
    decision = Decision(
        second.case_id, second.verdict, second.apply_tokens, source=Source(second.source)
    )
    if case := kind.summaries(scope, [second.case_id]).get(second.case_id):
        # It stays a second opinion if its reports are gone, or if it cannot be a token.
        with suppress(InputError):
            outcome = encounter(kind, scope, decision, second.author, history, case)
            _carry_out(second, scope, outcome, turn=turn)


def _repeats(last_word: Judgement, outcome: Outcome) -> bool:
    is_same = last_word.verdict == outcome.decision.verdict and outcome.changes_nothing
    met = (outcome.decision.purpose, outcome.follows)
    return is_same and (outcome.takes_effect or (last_word.purpose, last_word.follows) == met)


def _awaiting_ruling(suite: Suite, history: CaseHistory, user: User) -> Judgement:
    if not _is_owner(suite, user):
        raise InputError("Only an owner of the suite settles disagreements.")
    if disagreement := history.disagreement():
        return disagreement[1]
    if ineffective := ineffective_judgement(suite, history):
        return ineffective
    raise InputError("This disagreement was settled or withdrawn meanwhile.")


def _with_notice(judgement: Judgement, decision: Decision) -> Judgement:
    judgement.notice = notice_for(judgement, wanted_token=decision.apply_tokens)
    return judgement


def _is_owner(suite: Suite, user: User) -> bool:
    return suite.memberships.filter(user=user, role=Role.OWNER).exists()


def _drawn_for_second_review(scope: Scope, decision: Decision) -> bool:
    if decision.purpose != Purpose.QUEUE or decision.source == Source.BULK:
        return False
    return is_drawn(decision.case_id, second_review_percent(scope.suite))
