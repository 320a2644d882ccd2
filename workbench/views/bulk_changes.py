"""List a suite's bulk actions and imports, and undo one."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from suites.access import SuiteRequest, suite_view
from suites.services.bulk_undo import undo_bulk_change
from tqautotest.core.web import page_of, showing_errors


@suite_view("items")
def change_list(request: SuiteRequest) -> HttpResponse:
    page = page_of(request, request.suite.bulk_changes.select_related("author"))
    return render(request, "workbench/bulk_changes.html", {"page": page})


@suite_view("items")
def change_page(request: SuiteRequest, bulk_change_id: int) -> HttpResponse:
    change = get_object_or_404(request.suite.bulk_changes, pk=bulk_change_id)
    if request.method == "POST":
        with showing_errors(request):
            if not undo_bulk_change(bulk=change, user=request.user).kept:
                messages.success(request, f"Undone: {change.summary}")
                return redirect(request.suite)
            messages.warning(request, "Undone, except for what is listed below.")
        return redirect(request.path)
    context = {"change": change, "page": page_of(request, change.kept)}
    return render(request, "workbench/bulk_change.html", context)
