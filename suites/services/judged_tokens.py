"""Write the tokens that judgements make, as `item_store` would but in a few statements.

A token changes neither an item's sentence nor its place, so most of the store's work falls away.
"""

from collections.abc import Iterable, Mapping

from suites.models import Item, ItemChange, Suite
from suites.queries.versions import lineages, same_sentence
from suites.services.item_store import Cause, stored_language
from suites.services.token_sync import TokenSync
from suites.signals import rules_changed
from tqautotest.core.bulk import insert_objects, update_rows
from tqautotest.scoring.rules.verdicts import Reading
from tqautotest.scoring.suite_files.merging import differences


def write_tokens(
    *, suite: Suite, wanted: Mapping[int, tuple[str, bool]], cause: Cause
) -> dict[int, ItemChange]:
    """Give each item, by its key, one sentence as a positive or negative token.

    Returns the changes by the same keys. The caller holds the suite's lock, and names no two
    versions that have the same sentence.
    """
    pairs = (
        (asked.pk, item)
        for versions in lineages(suite, wanted)
        for asked in versions
        if asked.pk in wanted
        for item in versions
        if same_sentence(item, asked)
    )
    changes, revised = store_tokens(pairs, wanted, cause, stored_language(suite))
    if revised:
        rules_changed.send(Item, suite=suite, item_ids=revised)
    return changes


def store_tokens(
    pairs: Iterable[tuple[int, Item]],
    wanted: Mapping[int, tuple[str, bool]],
    cause: Cause,
    language: str,
) -> tuple[dict[int, ItemChange], list[int]]:
    """For a caller who has read the items in full, and who sends `rules_changed`.

    Each item comes with its key in `wanted`. Returns the changes, and the items with new rules.
    """
    tokens, revised, followers = TokenSync(cause.origin), [], []
    leaders: dict[int, ItemChange] = {}
    for pk, item in pairs:
        before = item.spec()
        after = before.with_token(*wanted[pk])
        if not differences(before, after):
            continue
        reading = Reading(language, item.phenomenon.category.lenient)
        rules = after.rules(reading)
        if (key := rules.key) != item.rules_key or rules != before.rules(reading):
            item.revision, item.rules_key, item.post_edit = item.revision + 1, key, after.post_edit
            revised.append(item)
        change = ItemChange(item=item, author=cause.user, action=cause.action)
        change.before, change.after = before.as_dict(), after.as_dict()
        tokens.plan(item, list(item.tokens.all()), after, change)
        if leaders.setdefault(pk, change) is not change:
            change.leader = leaders[pk]
            followers.append(change)
    # A post-edit is a positive token, so the opposite verdict clears it.
    rows = [(item.revision, item.rules_key, item.post_edit, item.pk) for item in revised]
    update_rows(Item, ("revision", "rules_key", "post_edit"), rows)
    insert_objects(leaders.values())
    ItemChange.objects.bulk_create(followers)
    tokens.save()
    return leaders, [item.pk for item in revised]
