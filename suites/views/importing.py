"""Upload a suite file, preview what it would do, and import it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from suites.access import SuiteRequest, suite_view
from suites.forms.importing import ImportChoicesForm, SuiteImportForm
from suites.models import PendingImport, Suite
from suites.services.importing import import_suite, preview_import, update_suite
from suites.services.pending_imports import discard_upload, keep_upload
from tqautotest.core.forms import posted
from tqautotest.core.web import Request, page_of, show_warnings
from tqautotest.formats.text import counted, normal_form
from tqautotest.scoring.suite_files.suite_file import SuiteFile


def import_page(request: Request, upload_id: int | None = None) -> HttpResponse:
    return _step(request, None, upload_id)


@suite_view("items")
def update_page(request: SuiteRequest, upload_id: int | None = None) -> HttpResponse:
    return _step(request, request.suite, upload_id)


def _step(request: Request, suite: Suite | None, upload_id: int | None) -> HttpResponse:
    if upload_id is None:
        return _upload(request, suite)
    pending = PendingImport.objects.of(request.user).filter(pk=upload_id).first()
    if pending is None:
        messages.warning(request, "That upload was imported, cancelled or has expired.")
        # A page that redraws itself would otherwise follow the redirect in place.
        if request.htmx:
            return HttpResponse(headers={"HX-Redirect": _address(suite)})
        return redirect(_address(suite))
    if "cancel" in request.POST:
        discard_upload(pending=pending)
        return redirect(suite or "home")
    return _preview(request, suite, pending)


def _address(suite: Suite | None, *upload_id: int) -> str:
    if suite:
        return reverse("suite_update", args=[suite.pk, *upload_id])
    return reverse("suite_import", args=upload_id)


def _upload(request: Request, suite: Suite | None) -> HttpResponse:
    form = SuiteImportForm(*posted(request))
    if form.is_valid():
        pending = keep_upload(file=form.cleaned_data["file"], user=request.user)
        return redirect(_address(suite, pending.pk))
    return render(request, "suites/suite_import.html", {"form": form, "suite": suite})


def _preview(request: Request, suite: Suite | None, pending: PendingImport) -> HttpResponse:
    form = ImportChoicesForm(request.POST or request.GET, file=pending.file())
    context: dict[str, Any] = {"form": form, "suite": suite, "upload_page": _address(suite)}
    file = None
    with form.showing_errors():
        inspection = context["inspection"] = form.inspect()
        file = inspection.file
        context["asks_languages"] = not suite and not file.languages
    if file and request.method == "POST" and not form.errors and not inspection.problems:
        with form.showing_errors():
            imported = _import(request, suite, file, form)
            discard_upload(pending=pending)
            return redirect(imported)
    if file:
        with form.showing_errors():
            plan = preview_import(file=file, suite=suite)
            context |= {"plan": plan, "page": page_of(request, [*plan.changed, *plan.added])}
    if not suite:
        own = Suite.objects.of(request.user).filter(name=normal_form(form.suite_name())).first()
        context["namesake"] = own and {"suite": own, "address": _address(own, pending.pk)}
    return render(request, "suites/import_preview.html", context)


def _import(
    request: Request, suite: Suite | None, file: SuiteFile, form: ImportChoicesForm
) -> Suite:
    if suite:
        previewed = request.POST.get("previewed", "")
        plan = update_suite(file=file, suite=suite, user=request.user, previewed=previewed)
        messages.success(request, f"Imported: {plan}.")
        show_warnings(request, plan.notes())
    else:
        languages = file.languages or form.languages()
        suite = import_suite(
            file=file, name=form.suite_name(), languages=languages, user=request.user
        )
        count = counted(len(file.items), "item")
        messages.success(request, f"Imported {count}. Next, prepare or adopt a test set.")
    show_warnings(request, file.warnings)
    return suite
