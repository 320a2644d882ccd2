"""Which measure a page leads with. Exports and the API show only the one that is asked for."""

from django.http import HttpRequest

from reports.comparison.forms.comparisons import ComparisonForm, ViewForm
from reports.comparison.open_cases import rests_on_guesses
from reports.suggestions.state import suggestion_state
from suites.access import SuiteRequest
from tqautotest.scoring.comparison.view import Measure


def leading_form(request: SuiteRequest) -> ComparisonForm:
    form = ComparisonForm(request.GET, suite=request.suite)
    if form.test_set is None:
        return form
    if not form.values["measure"] and (
        form.comparison.leaves_much_out or rests_on_guesses(request.suite, form.request)
    ):
        lead_with_estimate(request, form)
    if form.view.measure is Measure.ESTIMATE:
        suggestion_state(request.suite)  # Starts learning, if that is due.
    return form


def lead_with_estimate(request: HttpRequest, form: ViewForm) -> None:
    """The page's links are made from the query, so its exports show what the page shows."""
    form.choose("measure", Measure.ESTIMATE)
    request.GET = form.data  # type: ignore[assignment]


def other_measure_url(request: HttpRequest, form: ViewForm) -> str:
    query = request.GET.copy()
    is_estimate = form.view.measure is Measure.ESTIMATE
    query["measure"] = Measure.ACCURACY if is_estimate else Measure.ESTIMATE
    return f"?{query.urlencode()}"
