import pytest
from django.urls import reverse

from reports.comparison import remembered
from reports.comparison.choosing import request_comparison
from reports.comparison.precision import precision_of
from reports.evaluation.cleaning import set_cleaning
from reports.evaluation.scope import Scope
from reports.models import Judgement, Output, Report, Suggestion, Ticket
from reports.review import judging, plan
from reports.review.outputs import OUTPUTS
from reports.suggestions.learning import await_suggestions
from suites.services.bulk_changes import run_bulk_action
from suites.services.importing import import_suite
from suites.services.taxonomy import rename_category
from suites.services.test_sets import adopt_test_set
from tests.cast import OUTPUT, signed_in, suite_file
from tests.reports.evaluation import wrapped
from tests.reports.team import YELLOW, decide
from tqautotest.core import jobs
from tqautotest.scoring.comparison.figures import Method
from tqautotest.scoring.comparison.precision import precision
from tqautotest.scoring.comparison.request import ComparisonRequest
from tqautotest.scoring.suite_files.dfki import read_dfki


def ask(test_set, **options):
    return request_comparison(test_sets=[test_set], chosen={}, method=Method(), **options)


def checked(test_set):
    """The figures, which must be those of a request that remembers nothing."""
    request = ask(test_set)
    plain = ComparisonRequest(request.source, request.method)
    assert request.sampled_grid == plain.sampled_grid
    assert repr(request.estimated) == repr(plain.estimated)
    return plain.sampled_grid


def test_every_door_changes_the_figures(suite, adopted, evaluate, owner):
    report = evaluate("alpha", YELLOW)
    item_ids = list(suite.items.filter(code="003").values_list("pk", flat=True))

    def act(action, **values):
        run_bulk_action(suite=suite, item_ids=item_ids, action=action, user=owner, **values)

    def undo():
        judging.undo(judgement=Judgement.objects.standing().latest("pk"), user=owner)

    def suggest(confidence):
        for output in Output.objects.all():
            values = {"verdict": "correct", "confidence": confidence}
            Suggestion.objects.update_or_create(output=output, defaults=values)

    def draw():
        with jobs.run_here():
            await_suggestions(scope=Scope(suite), warn=print)
        checked(adopted)
        plan.draw(kind=OUTPUTS, scope=Scope(suite))
        assert Ticket.objects.exists()

    doors = [
        lambda: suggest(0.7),
        lambda: suggest(0.9),
        draw,
        lambda: decide(owner, report, "correct"),
        undo,
        lambda: decide(owner, report, "incorrect", apply_tokens=False),
        undo,
        lambda: decide(owner, report, "correct", source=Judgement.Source.BULK),
        lambda: decide(owner, report, "correct"),
        lambda: act("negative_regex", pattern="painted"),
        lambda: act("move", category="New", phenomenon="Place"),
        lambda: rename_category(category=suite.categories.get(name="New"), name="A", user=owner),
        lambda: suite.items.filter(pk__in=item_ids).update(faulty=True),
        lambda: evaluate("beta"),
        lambda: Report.objects.filter(pk=report.pk).update(version="2"),
        lambda: Report.objects.filter(pk=report.pk).update(suspect_reason="it is empty"),
    ]
    before = checked(adopted)
    for number, door in enumerate(doors):
        door()
        after = checked(adopted)
        assert after != before, number
        before = after


def test_cleaning_changes_the_figures(evaluate, owner):
    suite = import_suite(file=read_dfki(suite_file(wrapped.ITEMS)), name="Other", user=owner)
    test_set = adopt_test_set(suite=suite, name="other", lines=wrapped.SOURCE, file_name="a.de")
    report = evaluate("alpha", wrapped.WRAPPED, test_set=test_set)
    before = checked(test_set)
    with jobs.run_here():
        set_cleaning(report=report, wanted=True, user=owner)
    assert checked(test_set).verdicts != before.verdicts


def test_no_page_or_export_alters_the_shared_figures(suite, adopted, evaluate, owner):
    for engine in "alpha", "beta":
        evaluate(engine, YELLOW if engine == "alpha" else OUTPUT)
    client = signed_in(owner)
    urls = [reverse(f"compare{page}", args=[suite.pk]) for page in ("", "_ranking", "_sentences")]
    urls += [reverse("compare_export", args=[suite.pk, each]) for each in ("xlsx", "json", "html")]
    for url in urls:
        for measure in "accuracy", "estimate":
            assert client.get(url, {"measure": measure}).status_code == 200
    checked(adopted)


def test_equal_data_is_not_computed_again(adopted, evaluate, monkeypatch):
    evaluate("alpha", YELLOW)
    first = ask(adopted)
    assert precision_of(first) == precision(first.sampled_grid, first.method)
    figures = repr(first.estimated)
    for name in "compare", "with_estimate":
        monkeypatch.setattr(remembered, name, None)
    for name in "grid", "open_cases":
        monkeypatch.setattr(type(first.source), name, None)
    assert repr(ask(adopted).estimated) == figures


@pytest.mark.parametrize("part", ["grid", "open_cases"])
def test_nothing_is_kept_that_changed_while_it_was_read(adopted, evaluate, monkeypatch, part):
    evaluate("alpha", YELLOW)
    request = ask(adopted)
    load = getattr(type(request.source), part)

    def overtaken(*arguments, **options):
        Output.objects.update(verdict="correct")
        return load(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(type(request.source), part, overtaken)
        assert request.estimated
    Output.objects.update(verdict="tbd")
    checked(adopted)
