"""Reading and writing in bulk: few queries, and the same rows as one by one."""

import uuid
from dataclasses import replace

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from reports.evaluation.scope import Scope
from reports.models import Judgement, Output, Suggestion, Tally, Ticket
from reports.review import batch_jobs, queue_sheet
from reports.review.first_judgements import judge_first
from reports.review.judging import judge, judge_in_full, undo
from reports.review.kinds import Decision
from reports.review.outputs import OUTPUTS
from reports.review.settings import set_second_review_percent
from suites.models import Item, ItemChange, Token
from suites.services.editing import REVIEWED, apply_token, edit_item
from suites.services.item_store import Cause, change_items
from suites.services.leniency import set_leniency
from tests.cast import OUTPUT, signed_in
from tqautotest.core import jobs


@pytest.fixture
def yellow(evaluate):
    evaluate("one", [f"Line {word}." for word in ("one", "two", "three", "four", "five")])
    outputs = list(Output.objects.filter(verdict="tbd").order_by("pk"))
    assert len(outputs) >= 4
    Suggestion.objects.all().delete()
    for output in outputs:
        Suggestion.objects.create(output=output, verdict="correct", confidence=0.99)
    return outputs


def rows_after(work):
    varying = {"id", "created_at", "added_in_id", "retired_at", "effects"}
    with transaction.atomic():
        work()
        rows = [
            {name: value for name, value in row.items() if name not in varying}
            for model in (Item, ItemChange, Token, Output, Tally, Judgement)
            for row in model.objects.order_by("pk").values()
        ]
        for each in Judgement.objects.order_by("pk"):
            change = ItemChange.objects.get(pk=each.effects["change"])
            rows.append((each.effects["decisions"], change.tokens.get().text))
        transaction.set_rollback(True)
    return rows


def queries_of(work):
    with CaptureQueriesContext(connection) as queries:
        work()
    return len(queries)


@pytest.mark.parametrize("source", [Judgement.Source.BULK, Judgement.Source.SHEET])
def test_many_at_once_leave_the_same_rows_as_one_by_one(suite, owner, yellow, source):
    set_second_review_percent(suite=suite, percent=50)
    scope = Scope(suite)
    decisions = [Decision(o.pk, OUTPUTS.verdicts[o.pk % 2], source=source) for o in yellow]
    assert rows_after(
        lambda: judge_first(scope=scope, decisions=decisions, user=owner)
    ) == rows_after(
        lambda: [
            judge_in_full(kind=OUTPUTS, scope=scope, decision=d, user=owner) for d in decisions
        ]
    )


def test_a_token_is_written_as_any_other_edit(suite, owner, yellow):
    item, text = yellow[0].item, yellow[0].text
    apply_token(item=item, sentence=text, positive=False, user=owner)
    wanted = {item.pk: item.spec().with_token(text, True)}
    cause = Cause(owner, REVIEWED, Token.Origin.REVIEW)
    assert rows_after(
        lambda: apply_token(item=item, sentence=text, positive=True, user=owner)
    ) == rows_after(lambda: change_items(suite=suite, wanted=wanted, cause=cause))


def test_a_sheet_may_judge_several_outputs_of_an_item(suite, owner, evaluate):
    texts = ["He was fortunate.", "He got off well.", "He had a swine."]
    for number, text in enumerate(texts):
        evaluate(f"engine{number}", [*OUTPUT[:3], text, OUTPUT[4]])
    answers = [(Output.objects.get(text=text).pk, "incorrect", "row") for text in texts]
    with jobs.run_here():
        batch_jobs.start(
            kind=queue_sheet.IMPORT,
            title="",
            scope=Scope(suite),
            user=owner,
            answers=answers,
            blank=0,
        )
    assert [each.case_id for each in Judgement.objects.order_by("pk")] == [a[0] for a in answers]
    assert {each.verdict for each in Output.objects.filter(text__in=texts)} == {"incorrect"}


def test_more_first_judgements_take_no_more_queries(suite, owner, yellow):
    def record(outputs):
        decisions = [Decision(output.pk, "correct") for output in outputs]
        assert judge_first(scope=Scope(suite), decisions=decisions, user=owner)

    assert queries_of(lambda: record(yellow[1:])) <= queries_of(lambda: record(yellow[:1]))


def test_the_queries_of_a_deal_and_a_decision(suite, owner, yellow):
    client = signed_in(owner)

    def post(route, **data):
        assert client.post(reverse(route, args=[suite.pk]), data).status_code == 200

    def open_desk(count):
        assert client.get(reverse("review", args=[suite.pk])).status_code == 200
        post("review_deal", count=count)

    with jobs.run_here():
        post("review_deal", count=1)
    post("review_deal", count=1)
    assert Ticket.objects.exists()
    assert queries_of(lambda: open_desk(5)) == queries_of(lambda: open_desk(1)) <= 20
    choices = {"verdict": "correct", "apply_tokens": True, "purpose": "queue"}
    choices |= {"request_id": uuid.uuid4(), "case": yellow[0].pk}
    assert queries_of(lambda: post("review_decide", **choices)) <= 15


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize("verdict", OUTPUTS.verdicts)
def test_the_short_way_leaves_the_same_rows_among_other_outputs(
    suite, owner, evaluate, verdict, lenient
):
    texts = ["He was fortunate.", "he was fortunate", "He had a swine.", "He was fortunate."]
    for number, text in enumerate(texts):
        evaluate(f"engine{number}", [*OUTPUT[:3], text, OUTPUT[4]])
    output = Output.objects.get(text=texts[0])
    set_leniency(suite=suite, lenient={output.item.phenomenon.category.name: lenient})
    asked = {"kind": OUTPUTS, "scope": Scope(suite), "user": owner}
    asked["decision"] = Decision(output.pk, verdict)
    assert rows_after(lambda: judge(**asked)) == rows_after(lambda: judge_in_full(**asked))
    judge(**asked)
    assert Output.objects.get(text=texts[1]).verdict == (verdict if lenient else "tbd")


def test_a_decision_catches_up_on_outputs_that_a_job_has_not_reached(suite, owner, evaluate):
    for number, text in enumerate(["He was fortunate.", "He had a swine."]):
        evaluate(f"engine{number}", [*OUTPUT[:3], text, OUTPUT[4]])
    output = Output.objects.get(text="He was fortunate.")
    Item.objects.filter(pk=output.item_id).update(
        negative_regex="swine", revision=F("revision") + 1
    )
    judge(kind=OUTPUTS, scope=Scope(suite), decision=Decision(output.pk, "correct"), user=owner)
    assert Output.objects.get(text="He had a swine.").verdict == "incorrect"
    assert not Output.objects.stale().exists()


def test_overruling_a_post_edit_takes_effect_and_can_be_undone(suite, owner, yellow):
    output = yellow[0]
    spec = replace(output.item.spec(), post_edit=output.text)
    edit_item(item=output.item, base=output.item.spec(), edited=spec, user=owner)
    decision = Decision.on_row(output.pk, "incorrect", seen="correct")
    made = judge(kind=OUTPUTS, scope=Scope(suite), decision=decision, user=owner)
    now = Output.objects.filter(pk=output.pk).values_list("verdict", "item__post_edit")
    assert now.get() == ("incorrect", "")
    undo(judgement=made, user=owner)
    assert now.get() == ("correct", output.text)
