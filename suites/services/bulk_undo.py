"""Undo a bulk action or an import in one step."""

from collections import defaultdict
from dataclasses import replace

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from suites.models import BulkChange, ItemChange
from suites.queries.export import guidelines_of
from suites.queries.versions import lineages
from suites.services.drafts import Edits
from suites.services.guidelines import store_guidelines
from suites.services.item_store import Cause, change_items, remove_unused
from suites.services.leniency import set_leniency
from tqautotest.errors import InputError
from tqautotest.scoring.suite_files.merging import LABELS, RULE_FIELDS, take_back
from tqautotest.scoring.suite_files.suite_file import ItemSpec


def undo_bulk_change(*, bulk: BulkChange, user: User) -> BulkChange:
    """Take back all that no later edit has touched. The rest stays, and is listed in `kept`."""
    suite, cause = bulk.suite, Cause(user, "Undone", restoring=True)
    edits, notes = _drafted_undo(bulk, cause)
    with transaction.atomic():
        suite.lock()
        bulk.refresh_from_db()
        if bulk.undone_at:
            raise InputError(f"{bulk.undone_by} has undone this already.")
        set_leniency(suite=suite, lenient={name: not was for name, was in bulk.lenient.items()})
        drafted = set(edits.item_ids).difference(edits.confirm())
        bulk.kept = [*_undo_guidelines(bulk), *_undo_additions(bulk, cause)]
        edits.write(None)
        bulk.kept += [note for pk, note in notes.items() if pk in drafted]
        bulk.kept += _undo_edits(bulk, cause, without=drafted)
        bulk.undone_at, bulk.undone_by = timezone.now(), user
        bulk.save()
    return bulk


def _drafted_undo(bulk: BulkChange, cause: Cause) -> tuple[Edits, dict[int, str]]:
    """For the items that it changed once, with a note on each that keeps a later change."""
    changes = defaultdict(list)
    for change in bulk.changes.order_by("pk"):
        changes[change.item_id].append(change)
    notes = {}

    def taken_back(item_id: int, present: ItemSpec) -> ItemSpec:
        spec, clashes = take_back(*changes[item_id][0].specs(), present)
        if clashes:
            notes[item_id] = _keeps(present.id, clashes)
        return spec

    once = {pk for pk, own in changes.items() if len(own) == 1}.difference(bulk.added)
    return Edits(bulk.suite, once, taken_back, cause), notes


def _keeps(item_id: str, fields: list[str]) -> str:
    named = " and the ".join(LABELS[field].lower() for field in fields)
    return f"Item {item_id} keeps a later change to the {named}."


def _undo_guidelines(bulk: BulkChange) -> list[str]:
    present, kept = guidelines_of(bulk.suite), []
    for category, name, before, after in bulk.guidelines:
        if present.get((category, name)) == after:
            store_guidelines(suite=bulk.suite, guidelines={(category, name): before})
        elif present.get((category, name), "") != before:
            kept.append(f"The guideline of “{name}” stays: it was changed or moved later.")
    return kept


def _undo_additions(bulk: BulkChange, cause: Cause) -> list[str]:
    """An item goes for good only if nothing refers to it, so that a mended file can add it anew."""
    left = set(bulk.added) - remove_unused(suite=bulk.suite, item_ids=bulk.added)
    edited = set(ItemChange.objects.filter(item__among=left).values_list("item", flat=True))
    wanted, kept = {}, []
    for current, *earlier in lineages(bulk.suite, sorted(left)):
        wanted[current.pk] = replace(current.spec(), archived=True)
        why = "it was changed later" if earlier or current.pk in edited else "it is in use"
        kept.append(f"Item {current} is archived, not removed: {why}.")
    change_items(suite=bulk.suite, wanted=wanted, cause=cause)
    return kept


def _undo_edits(bulk: BulkChange, cause: Cause, without: set[int]) -> list[str]:
    changes = list(bulk.changes.exclude(item__among=without))
    if not changes:
        return []
    found = lineages(bulk.suite, [change.item_id for change in changes])
    versions_of = {each.pk: versions for versions in found for each in versions}
    active_ids = set(bulk.suite.items.active().values_list("code", flat=True))
    wanted: dict[int, ItemSpec] = {}
    kept = []
    for change in changes:
        item = change.target(versions_of[change.item_id])
        present = wanted.get(item.pk) or item.spec()
        spec, clashes = take_back(*change.specs(), present)
        if clashes:
            kept.append(_keeps(item.code, clashes))
        if present.archived and not spec.archived:
            if spec.id in active_ids:
                kept.append(f"Item {item} stays archived: another item has its id now.")
                spec = replace(spec, archived=True)
            active_ids.add(spec.id)
        wanted[item.pk] = spec
        before, after = change.specs()
        if item.pk != change.item_id and before.source == after.source:
            # The sentence changed since. Reports on the version that it was made to follow too.
            own = next(each for each in versions_of[item.pk] if each.pk == change.item_id)
            present = wanted.get(own.pk) or own.spec()
            spec, clashes = take_back(before, after, present)
            wanted[own.pk] = replace(present, **{name: getattr(spec, name) for name in RULE_FIELDS})
            if set(clashes) & set(RULE_FIELDS):
                kept.append(f"An earlier version of item {item} keeps a later change to its rules.")
    change_items(suite=bulk.suite, wanted=wanted, cause=cause)
    return list(dict.fromkeys(reversed(kept)))
