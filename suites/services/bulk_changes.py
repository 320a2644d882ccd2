"""Record a bulk action or an import as one change."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from suites.models import BulkChange, Item, ItemChange, Suite
from suites.queries.export import guidelines_of
from suites.queries.readings import lenient_categories
from suites.queries.versions import unreached_notes
from suites.services.drafts import Edits, NewItems, suite_state
from suites.services.editing import RULE_ACTIONS, act_on_items, copies_of, item_edit
from suites.services.item_store import Cause
from tqautotest.formats.text import counted, shorten


@contextmanager
def recording(*, suite: Suite, user: User) -> Iterator[BulkChange]:
    """Gather what the block does to the suite. It sets `summary`. No effect leaves no record."""
    with transaction.atomic():
        # Under the lock, every newer row of this suite is the block's.
        suite.lock()
        last_item = Item.objects.aggregate(last=Max("pk", default=0))["last"]
        last_change = ItemChange.objects.aggregate(last=Max("pk", default=0))["last"]
        before, was_lenient = guidelines_of(suite), lenient_categories(suite)
        bulk = BulkChange(suite=suite, author=user)
        yield bulk
        added = suite.items.filter(pk__gt=last_item, predecessor=None)
        bulk.added = list(added.values_list("pk", flat=True))
        bulk.guidelines = [
            [*place, before.get(place, ""), text]
            for place, text in guidelines_of(suite).items()
            if text != before.get(place)
        ]
        lenient = lenient_categories(suite)
        bulk.lenient = {name: name in lenient for name in sorted(lenient ^ was_lenient)}
        changes = ItemChange.objects.filter(pk__gt=last_change, item__suite=suite)
        if bulk.added or bulk.guidelines or bulk.lenient or changes.exists():
            bulk.save()
            changes.exclude(bulk=bulk).update(bulk=bulk)


def run_bulk_action(
    *,
    suite: Suite,
    item_ids: Collection[int],
    action: str,
    user: User,
    check: Callable[[], None] | None = None,
    **values: str,
) -> tuple[BulkChange, list[str]]:
    """One of BULK_ACTIONS. Returns the change, unsaved if it had no effect, and warnings.

    `check` is called under the lock, and may raise to leave everything as it is.
    """
    write = _drafted(suite, item_ids, action, user, values)
    with recording(suite=suite, user=user) as bulk:
        if check:
            check()
        count, left = write(bulk)
        verb, more = act_on_items(suite=suite, item_ids=left, action=action, user=user, **values)
        bulk.summary = f"{verb} {counted(count + more, 'item')}."
        if count + more:
            bulk.summary += _particulars(action, values)
    # The draft took only items that have no other version.
    return bulk, unreached_notes(suite, left) if action in RULE_ACTIONS else []


def _drafted(
    suite: Suite, item_ids: Collection[int], action: str, user: User, values: Mapping[str, str]
) -> Callable[[BulkChange], tuple[int, Collection[int]]]:
    """Do the slow part. The result writes it, and gives the count and the items that are left."""
    if action == "share_rules":
        return lambda _: (0, item_ids)
    if action == "copy":
        state = suite_state(suite)
        copies = copies_of(
            suite, item_ids, values.get("category", ""), values.get("phenomenon", "")
        )
        new, cause = (
            NewItems(copies, suite.target_language, lenient_categories(suite)),
            Cause(user, "Copied"),
        )
        return lambda _: (
            (new.write(suite, cause), []) if suite_state(suite) == state else (0, item_ids)
        )
    name, change = item_edit(action, values)
    edits = Edits(suite, item_ids, lambda _, spec: change(spec), Cause(user, name))

    def write(bulk: BulkChange) -> tuple[int, Collection[int]]:
        left = edits.confirm()
        return edits.write(bulk), left

    return write


def _particulars(action: str, values: Mapping[str, str]) -> str:
    """What tells one change from another in the list."""
    if action in ("move", "copy"):
        return f" New place: “{values['category']} › {values['phenomenon']}”."
    if action.endswith("_regex"):
        name, pattern = action.replace("_", " "), shorten(values["pattern"], 100)
        return f" New {name}: “{pattern}”." if pattern.strip() else f" Erased the {name}."
    if action.endswith("_phrase"):
        what = (
            "Removed the phrase" if action == "remove_phrase" else f"New {action.replace('_', ' ')}"
        )
        return f" {what}: “{shorten(values['phrase'], 100)}”."
    return f" Where no rule applies: {values['otherwise']}." if action == "otherwise" else ""
