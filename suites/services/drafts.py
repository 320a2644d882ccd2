"""The bulk path of `item_store`: rows are worked out before the lock, and only written under it.

A draft is checked against the suite under the lock. What it cannot vouch for is handed back, and
takes the ordinary way in the same transaction.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from django.db import IntegrityError
from django.db.models import Count, Max, QuerySet, Sum
from django.utils import timezone

from suites.models import BulkChange, Item, ItemChange, Phenomenon, Placement, Suite, Token
from suites.models.items import SPEC_FIELDS
from suites.queries.readings import lenient_categories
from suites.services.item_store import (
    Cause,
    drop_if_empty,
    free_codes,
    id_taken,
    made_phenomena,
    originals_among,
    stored_language,
)
from suites.services.token_sync import TokenSync
from suites.signals import rules_changed
from tqautotest.core.batches import batches
from tqautotest.core.bulk import RowMaker, insert_rows, update_rows
from tqautotest.scoring.rules.verdicts import Reading
from tqautotest.scoring.suite_files.merging import differences
from tqautotest.scoring.suite_files.suite_file import ItemSpec, Place

# Stands for an item's change until that has its key.
_TO_BE_WRITTEN = ItemChange(pk=0)


def suite_state(suite: Suite) -> tuple[object, ...]:
    """Differs after any write to the suite's items, tokens, places or test sets."""
    placements = Placement.objects.filter(test_set__suite=suite)
    return (
        _outline(suite),
        _last_change(suite),
        suite.items.aggregate(Count("pk"), Max("pk"), Sum("revision"), Sum("phenomenon")),
        placements.aggregate(Count("pk"), Max("pk")),
    )


class NewItems:
    """Items to add. `language` and `lenient` are what the suite is expected to have by then."""

    def __init__(self, specs: Sequence[ItemSpec], language: str, lenient: Collection[str]) -> None:
        self.specs = specs
        self.readings = {s.category: Reading(language, s.category in lenient) for s in specs}
        self.keys = [spec.rules(self.readings[spec.category]).key for spec in specs]
        self.maker, now = RowMaker(Item, (*SPEC_FIELDS, "archived_at")), timezone.now()
        self.rows = [
            self.maker.row(*(getattr(s, name) for name in SPEC_FIELDS), now if s.archived else None)
            for s in specs
        ]
        # SQLite's driver binds a number much faster than a bool.
        self.tokens = [
            (n, text, positive)
            for n, spec in enumerate(specs)
            for positive, texts in ((1, spec.positive_tokens), (0, spec.negative_tokens))
            for text in texts
        ]

    def make_places(self, suite: Suite) -> None:
        made_phenomena(suite, self.specs)

    def write(self, suite: Suite, cause: Cause) -> int:
        """As `add_items`. The caller holds the lock."""
        if not self.specs:
            return 0
        phenomena, language = made_phenomena(suite, self.specs), stored_language(suite)
        readings = {place: Reading(language, p.category.lenient) for place, p in phenomena.items()}
        last = suite.items.aggregate(last=Max("position", default=-1))["last"]
        codes = iter(free_codes(suite, self.specs))
        shared = RowMaker(Item, ("suite", "created_by", "created_at", "revision"))
        same = shared.row(suite.pk, cause.user.pk, timezone.now(), 1)
        rows = []
        for n, (spec, key, row) in enumerate(zip(self.specs, self.keys, self.rows, strict=True)):
            if (reading := readings[spec.place]) != self.readings[spec.category]:
                key = spec.rules(reading).key
            own = spec.id or next(codes), last + 1 + n, phenomena[spec.place].pk, key
            rows.append((*own, *same, *row))
        columns = ("code", "position", "phenomenon_id", "rules_key", *shared.columns)
        try:
            insert_rows(Item, (*columns, *self.maker.columns), rows)
        except IntegrityError:
            raise id_taken([Item(code=row[0]) for row in rows[:2]]) from None
        added = list(suite.items.filter(position__gt=last).values_list("pk", flat=True))
        origin = cause.origin.value
        tokens = ((added[n], text, positive, origin, "") for n, text, positive in self.tokens)
        insert_rows(Token, ("item_id", "text", "positive", "origin", "retired_by"), tokens)
        return len(rows)


class _Edit(NamedTuple):
    place: Place
    columns: tuple[str, ...]
    values: tuple[Any, ...]
    # The item before and after, as `ItemChange` stores it.
    history: tuple[Any, ...]
    tokens: TokenSync
    # The rows of `tokens.added`, each with the change that first wrote it.
    new_tokens: list[tuple[tuple[int, str, int, str], int | None]]


class Edits:
    """Changes to items that have one version, and that keep their id and sentence."""

    def __init__(
        self,
        suite: Suite,
        item_ids: Collection[int],
        change: Callable[[int, ItemSpec], ItemSpec],
        cause: Cause,
    ) -> None:
        self.suite, self.item_ids, self.cause = suite, list(item_ids), cause
        # These come first, so that whatever is written while the items are read shows later.
        self.outline, self.last_change = _outline(suite), _last_change(suite)
        self.last_item = Item.objects.aggregate(last=Max("pk", default=0))["last"]
        self.marks = _marks(suite, self.item_ids)
        self.language, self.lenient = stored_language(suite), lenient_categories(suite)
        self.history = RowMaker(ItemChange, ("before", "after"))
        self.places: dict[Place, ItemSpec] = {}
        # None stands for an item that is as wanted already.
        self.edits: dict[int, _Edit | None] = {}
        id_users = Counter(suite.items.values_list("code", flat=True))
        for batch in batches(self.marks, 2000):
            for item in Item.objects.filter(pk__among=set(batch)).in_full():
                before = item.spec()
                after = change(item.pk, before)
                frees_or_takes_id = before.archived != after.archived and id_users[item.code] > 1
                if _kept(before) == _kept(after) and not frees_or_takes_id:
                    self.edits[item.pk] = self._edit(item, before, after)

    def _edit(self, item: Item, before: ItemSpec, after: ItemSpec) -> _Edit | None:
        if not differences(before, after):
            return None
        values = {
            n: getattr(after, n) for n in SPEC_FIELDS if getattr(after, n) != getattr(item, n)
        }
        key = after.rules(Reading(self.language, after.category in self.lenient)).key
        if key != item.rules_key or after.rules() != before.rules():
            values |= {"rules_key": key, "revision": item.revision + 1}
        if after.archived != before.archived:
            values["archived_at"] = timezone.now() if after.archived else None
        self.places.setdefault(after.place, after)
        maker = RowMaker(Item, tuple(values))
        history = self.history.row(before.as_dict(), after.as_dict())
        tokens, stored = TokenSync(self.cause.origin, self.cause.restoring), list(item.tokens.all())
        originals = originals_among(stored, self.cause)
        tokens.plan(item, stored, after, _TO_BE_WRITTEN, originals)
        new = [
            ((item.pk, t.text, int(t.positive), str(t.origin)), t.added_in_id) for t in tokens.added
        ]
        return _Edit(after.place, maker.columns, maker.row(*values.values()), history, tokens, new)

    def confirm(self) -> list[int]:
        """Drop what has been overtaken. Returns the items that are left for `change_items`.

        The lock is held from here until `write` is done.
        """
        valid = self._still_valid()
        self.edits = {pk: edit for pk, edit in self.edits.items() if pk in valid}
        return [pk for pk in self.item_ids if pk not in valid]

    def write(self, bulk: BulkChange | None) -> int:
        """Returns how many items changed."""
        edits = {pk: edit for pk, edit in self.edits.items() if edit}
        if edits:
            if bulk:
                bulk.save()
            self._write(edits, bulk)
        return len(edits)

    def _still_valid(self) -> set[int]:
        if _outline(self.suite) != self.outline:
            return set()
        newer = ItemChange.objects.filter(pk__gt=self.last_change, item__suite=self.suite)
        marks = _marks(self.suite, self.edits)
        same = {pk for pk, mark in marks.items() if mark == self.marks[pk]}
        return same - set(newer.values_list("item", flat=True)) - self._ids_taken()

    def _ids_taken(self) -> set[int]:
        """Archived items whose id has gone to a new item."""
        added = set(self.suite.items.filter(pk__gt=self.last_item).values_list("code", flat=True))
        if not added:
            return set()
        return set(self.suite.items.filter(code__among=added).values_list("pk", flat=True))

    def _write(self, edits: dict[int, _Edit], bulk: BulkChange | None) -> None:
        places = dict.fromkeys(edit.place for edit in edits.values())
        phenomena = made_phenomena(self.suite, [self.places[place] for place in places])
        updates, vacated = defaultdict(list), set()
        for pk, (place, columns, values, *_) in edits.items():
            if (new := phenomena[place].pk) != (old := self.marks[pk][1]):
                columns, values = (*columns, "phenomenon_id"), (*values, new)
                vacated.add(old)
            updates[columns].append((*values, pk))
        try:
            for columns, rows in updates.items():
                update_rows(Item, columns, rows)
        except IntegrityError:
            raise id_taken([]) from None
        shared = RowMaker(ItemChange, ("author", "action", "created_at", "bulk"))
        same = shared.row(self.cause.user.pk, self.cause.action, timezone.now(), bulk and bulk.pk)
        last = ItemChange.objects.aggregate(last=Max("pk", default=0))["last"]
        insert_rows(
            ItemChange,
            ("item_id", *shared.columns, *self.history.columns),
            ((pk, *same, *edit.history) for pk, edit in edits.items()),
        )
        self._write_tokens(edits, ItemChange.objects.filter(pk__gt=last, item__suite=self.suite))
        drop_if_empty(vacated)
        if new_rules := [pk for pk, edit in edits.items() if "revision" in edit.columns]:
            rules_changed.send(Item, suite=self.suite, item_ids=new_rules)

    def _write_tokens(self, edits: dict[int, _Edit], changes: QuerySet[ItemChange]) -> None:
        added = [row for edit in edits.values() for row in edit.new_tokens]
        change_ids = dict(changes.order_by().values_list("item", "pk")) if added else {}
        insert_rows(
            Token,
            ("item_id", "text", "positive", "origin", "added_in_id", "retired_by"),
            (
                (*row, change_ids[row[0]] if change == _TO_BE_WRITTEN.pk else change, "")
                for row, change in added
            ),
        )
        others = TokenSync(self.cause.origin, self.cause.restoring)
        others.retired = [pk for edit in edits.values() for pk in edit.tokens.retired]
        others.revived = [pk for edit in edits.values() for pk in edit.tokens.revived]
        others.save()


def _kept(spec: ItemSpec) -> tuple[object, ...]:
    return spec.id, spec.source


def _marks(suite: Suite, item_ids: Collection[int]) -> dict[int, tuple[int, int]]:
    """The revision and phenomenon of those that have one version."""
    items = Item.objects.filter(pk__among=set(item_ids), successor=None).order_by()
    rows = items.values_list("pk", "suite", "predecessor", "revision", "phenomenon")
    return {row[0]: row[3:] for row in rows if row[1:3] == (suite.pk, None)}


def _last_change(suite: Suite) -> int:
    changes = ItemChange.objects.filter(item__suite=suite)
    return int(changes.aggregate(last=Max("pk", default=0))["last"])


def _outline(suite: Suite) -> tuple[object, ...]:
    places = Phenomenon.objects.filter(category__suite=suite).order_by("pk")
    return (
        list(Suite.objects.filter(pk=suite.pk).values_list("source_language", "target_language")),
        list(suite.categories.order_by("pk").values_list("pk", "name", "lenient")),
        list(places.values_list("pk", "category", "name", "guideline")),
    )
