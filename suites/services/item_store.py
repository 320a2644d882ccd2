"""How items are written. `drafts` and `judged_tokens` are shorter ways to the same rows.

It keeps three promises: every change is in the history, verdicts follow the new rules, and an
item that a test set uses keeps its sentence. `lineage` has the rule for an item's versions.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Max
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils import timezone

from suites.models import Category, Item, ItemChange, Phenomenon, Placement, Suite, Token
from suites.models.items import SPEC_FIELDS
from suites.queries.versions import lineages, same_sentence
from suites.services import lineage
from suites.services.token_sync import TokenSync
from suites.signals import rules_changed
from tqautotest.core.batches import batches
from tqautotest.core.bulk import delete_rows
from tqautotest.errors import InputError
from tqautotest.scoring.rules.verdicts import Reading
from tqautotest.scoring.suite_files.suite_file import ItemSpec

_WRITTEN = (*SPEC_FIELDS, "code", "rules_key", "revision", "phenomenon", "archived_at")


@dataclass(frozen=True)
class Cause:
    """Who changes items and why. `restoring` brings retired tokens back with their origin.

    With `copying`, new tokens come from the item's other versions, and keep their origin too.
    """

    user: User
    action: str
    origin: Token.Origin = Token.Origin.EDIT
    restoring: bool = False
    copying: bool = False


@transaction.atomic
def add_items(*, suite: Suite, specs: Sequence[ItemSpec], cause: Cause) -> list[Item]:
    """Items without an id get the next free number."""
    suite.lock()
    phenomena = made_phenomena(suite, specs)
    last = suite.items.aggregate(last=Max("position", default=-1))["last"]
    codes = iter(free_codes(suite, specs))
    items, language = [], stored_language(suite)
    for position, spec in enumerate(specs, start=last + 1):
        item = Item(suite=suite, position=position, created_by=cause.user)
        _fill(item, spec, phenomena, language)
        item.code = item.code or next(codes)
        items.append(item)
    try:
        Item.objects.bulk_create(items)
    except IntegrityError:
        raise id_taken(items) from None
    tokens = TokenSync(cause.origin)
    for item, spec in zip(items, specs, strict=True):
        tokens.plan(item, [], spec)
    tokens.save()
    return items


@transaction.atomic
def change_items(*, suite: Suite, wanted: Mapping[int, ItemSpec], cause: Cause) -> list[ItemChange]:
    """Make each item, given by its primary key, as its spec says. Returns what did change.

    Callers that derive a spec from the stored item hold the suite's lock while they read it.
    """
    suite.lock()
    phenomena = made_phenomena(suite, wanted.values())
    changes, new_rules, vacated, language = [], [], set(), stored_language(suite)
    tokens = TokenSync(cause.origin, cause.restoring)
    placements = Placement.objects.filter(item__among=set(wanted))
    in_use = set(placements.values_list("item", flat=True).distinct())
    for versions in lineages(suite, wanted):
        leader = None
        vacated |= {each.phenomenon_id for each in versions}
        for step in _steps(versions, wanted, in_use, cause):
            item, spec = step.item, step.after
            if spec.place not in phenomena:
                phenomena |= made_phenomena(suite, [spec])
            old_key = item.rules_key
            _fill(item, spec, phenomena, language)
            # The key also tells of another category's reading, and of a rejoined version's rules.
            if spec.rules() != step.before.rules() or item.rules_key != old_key:
                item.revision += 1
                new_rules.append(item.pk)
            try:
                item.save(update_fields=_WRITTEN)
            except IntegrityError:
                raise id_taken([item]) from None
            change = ItemChange(item=item, author=cause.user, action=cause.action, leader=leader)
            change.before, change.after = step.before.as_dict(), spec.as_dict()
            tokens.plan(item, step.tokens, spec, change, step.originals)
            changes.append(change)
            leader = leader or change
    ItemChange.objects.bulk_create([change for change in changes if not change.leader])
    ItemChange.objects.bulk_create([change for change in changes if change.leader])
    tokens.save()
    drop_if_empty(vacated - {change.item.phenomenon_id for change in changes})
    if new_rules:
        rules_changed.send(Item, suite=suite, item_ids=new_rules)
    return changes


@transaction.atomic
def follow_reading(*, suite: Suite, item_ids: Collection[int]) -> None:
    """Call it after changing the language or a category's setting, which these items depend on."""
    suite.lock()
    changed = []
    for batch in batches(item_ids):
        items = suite.items.filter(pk__among=set(batch))
        keys = dict(items.values_list("pk", "rules_key"))
        changed += [
            Item(pk=pk, revision=revision + 1, rules_key=rules.key)
            for pk, (revision, rules) in items.rules().items()
            if rules.key != keys[pk]
        ]
    Item.objects.bulk_update(changed, ["revision", "rules_key"], batch_size=200)
    if changed:
        rules_changed.send(Item, suite=suite, item_ids=[item.pk for item in changed])


@transaction.atomic
def remove_unused(*, suite: Suite, item_ids: Collection[int]) -> set[int]:
    """Delete those of the items that have no history and that nothing uses. Returns their keys."""
    suite.lock()
    removed: set[int] = set()
    vacated: set[int] = set()
    relations: list[Any] = list(get_candidate_relations_to_delete(Item._meta))  # type: ignore[arg-type]
    for batch in map(set, batches(item_ids, 10_000)):
        unused = dict(suite.items.filter(pk__among=batch).values_list("pk", "phenomenon"))
        for relation in relations:
            if relation.related_model is not Token:
                name = relation.field.name
                users = relation.related_model._base_manager.filter(**{f"{name}__among": batch})
                for pk in users.values_list(name, flat=True).distinct():
                    unused.pop(pk, None)
        delete_rows(Item.objects.filter(pk__among=unused.keys()))
        removed |= unused.keys()
        vacated |= set(unused.values())
    drop_if_empty(vacated)
    return removed


@dataclass
class _Step:
    """One row to write, with its stored tokens and those that new ones may be copies of."""

    item: Item
    before: ItemSpec
    after: ItemSpec
    tokens: list[Token]
    originals: list[Token]


def _steps(
    versions: list[Item], wanted: Mapping[int, ItemSpec], in_use: set[int], cause: Cause
) -> Iterator[_Step]:
    current = versions[0]
    specs = lineage.spread(versions, wanted)
    originals = originals_among(
        (t for each in reversed(versions) for t in each.tokens.all()), cause
    )
    if current in specs and not same_sentence(specs[current], current):
        spec, before = specs[current], current.spec()
        left = replace(before, id=spec.id, category=spec.category, phenomenon=spec.phenomenon)
        if earlier := next((each for each in versions if same_sentence(each, spec)), None):
            spec = lineage.rejoined(current, earlier, spec)
            specs.pop(earlier, None)
            lineage.rejoin(current, earlier)
            copied = originals or [t for t in current.tokens.all() if not t.retired_at]
            yield _Step(earlier, before, spec, list(earlier.tokens.all()), copied)
            specs[current] = replace(left, archived=True)
        elif current.pk in in_use:
            successor, tokens = lineage.branch(current, cause.user)
            yield _Step(successor, before, spec, tokens, originals)
            specs[current] = replace(left, archived=True)
        if same_sentence(specs[current], current):
            # It was left behind, and follows only where the item moves or gets a new id.
            current.archived_at = current.archived_at or timezone.now()
            if specs[current] == current.spec():
                del specs[current]
    for item, spec in specs.items():
        yield _Step(item, item.spec(), spec, list(item.tokens.all()), originals)


def originals_among(tokens: Iterable[Token], cause: Cause) -> list[Token]:
    """The last one counts: an active token before a retired one, else the later in `tokens`."""
    is_copying = cause.restoring or cause.copying
    return sorted(tokens, key=lambda token: not token.retired_at) if is_copying else []


def stored_language(suite: Suite) -> str:
    """As it is now, under the lock."""
    return Suite.objects.values_list("target_language", flat=True).get(pk=suite.pk)


def _fill(
    item: Item, spec: ItemSpec, phenomena: Mapping[tuple[str, str], Phenomenon], language: str
) -> None:
    for field in SPEC_FIELDS:
        setattr(item, field, getattr(spec, field))
    item.code = spec.id
    item.phenomenon = phenomena[spec.category, spec.phenomenon]
    item.rules_key = spec.rules(Reading(language, item.phenomenon.category.lenient)).key
    item.archived_at = (item.archived_at or timezone.now()) if spec.archived else None


def made_phenomena(suite: Suite, specs: Iterable[ItemSpec]) -> dict[tuple[str, str], Phenomenon]:
    """The caller holds the lock."""
    places = dict.fromkeys((spec.category, spec.phenomenon) for spec in specs)
    if not places:
        return {}
    categories = {category.name: category for category in suite.categories.all()}
    stored = Phenomenon.objects.filter(category__suite=suite, name__among={p[1] for p in places})
    found = {(each.category.name, each.name): each for each in stored.select_related("category")}
    for category, name in places:
        if category not in categories:
            categories[category] = suite.categories.create(name=category)
        if (category, name) not in found:
            found[category, name] = categories[category].phenomena.create(name=name)
    return {place: found[place] for place in places}


def drop_if_empty(phenomenon_ids: set[int]) -> None:
    """Delete a phenomenon or category that is left empty, such as a mistyped one."""
    for phenomenon in Phenomenon.objects.filter(pk__in=phenomenon_ids, items=None, guideline=""):
        phenomenon.delete()
        Category.objects.filter(pk=phenomenon.category_id, phenomena=None, lenient=False).delete()


def free_codes(suite: Suite, specs: Sequence[ItemSpec]) -> list[str]:
    needed = sum(not spec.id for spec in specs)
    taken = [*suite.items.values_list("code", flat=True), *(s.id for s in specs)] if needed else []
    last = max((int(code) for code in taken if code.isdecimal()), default=0)
    return [f"{number:08}" for number in range(last + 1, last + 1 + needed)]


def id_taken(items: Sequence[Item]) -> InputError:
    what = f"The id {items[0].code}" if len(items) == 1 else "One of the ids"
    return InputError(f"{what} belongs to another active item. Pick another id.")
