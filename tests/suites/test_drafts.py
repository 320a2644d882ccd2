"""Rows that were worked out before the lock give what the ordinary way gives."""

from dataclasses import replace

import pytest
from django.db import transaction

from suites.models import Item, ItemChange, Suite, Token
from suites.services import drafts
from suites.services.bulk_changes import run_bulk_action
from suites.services.bulk_undo import undo_bulk_change
from suites.services.editing import apply_bulk_action, apply_token, edit_item
from suites.services.importing import import_suite, update_suite
from suites.services.item_store import Cause, add_items
from suites.services.leniency import set_leniency
from suites.services.suites import delete_suite
from tests.cast import suite_file
from tqautotest.scoring.suite_files.dfki import read_dfki

PLACE = {"category": "New", "phenomenon": "Place"}


def stored(suite):
    items = [(i.spec(), i.revision, i.rules_key, i.position) for i in suite.items.in_full()]
    changes = ItemChange.objects.order_by("item", "pk")
    columns = (
        "item__position",
        "text",
        "positive",
        "origin",
        "retired_by",
        "added_in__action",
        "retired_at",
    )
    tokens = Token.objects.filter(item__suite=suite).values_list(*columns)
    tokens = [(*row[:-1], bool(row[-1])) for row in tokens]
    return (
        items,
        sorted(tokens, key=str),
        list(changes.values_list("item", "action", "author", "before", "after")),
        list(
            suite.categories.values_list("name", "phenomena__name").order_by(
                "name", "phenomena__name"
            )
        ),
    )


def keys(suite):
    return list(suite.items.values_list("pk", flat=True))


def meanwhile(monkeypatch, write):
    """Someone writes after a draft is made, and before the lock is taken."""
    make, waiting = drafts.Edits.__init__, [write]

    def overtaken(*arguments):
        make(*arguments)
        if waiting:
            waiting.pop()()

    monkeypatch.setattr(drafts.Edits, "__init__", overtaken)


@pytest.mark.parametrize(
    ("action", "values"),
    [
        ("move", PLACE),
        ("copy", PLACE),
        ("archive", {}),
        ("negative_regex", {"pattern": "a\\tb"}),
        ("positive_phrase", {"phrase": "grüne Tür"}),
        ("otherwise", {"otherwise": "incorrect"}),
    ],
)
def test_a_draft_equals_the_ordinary_way(suite, owner, action, values):
    arguments = {"suite": suite, "item_ids": keys(suite), "action": action, "user": owner}
    with transaction.atomic():
        summary = apply_bulk_action(**arguments, **values)
        expected = stored(suite)
        transaction.set_rollback(True)
    bulk, _ = run_bulk_action(**arguments, **values)
    assert stored(suite) == expected
    assert bulk.summary.startswith(summary)
    assert bulk.changes.count() == ItemChange.objects.count()


@pytest.mark.parametrize("rival", ["token", "comment", "leniency"])
def test_a_write_between_draft_and_lock_is_kept(suite, owner, monkeypatch, rival):
    item = suite.items.first()
    base = item.spec()
    write = {
        "token": lambda: apply_token(item=item, sentence="New.", positive=True, user=owner),
        "comment": lambda: edit_item(
            item=item, base=base, edited=replace(base, comment="c"), user=owner
        ),
        "leniency": lambda: set_leniency(suite=suite, lenient={base.category: True}),
    }[rival]
    arguments = {"suite": suite, "item_ids": keys(suite), "user": owner, "pattern": "x"}
    with transaction.atomic():
        write()
        apply_bulk_action(action="negative_regex", **arguments)
        expected = stored(suite)
        transaction.set_rollback(True)
    meanwhile(monkeypatch, write)
    run_bulk_action(action="negative_regex", **arguments)
    assert stored(suite) == expected


@pytest.mark.parametrize("rival", [None, "before", "meanwhile"])
def test_drafted_tokens_and_their_undo_equal_the_ordinary_way(suite, owner, monkeypatch, rival):
    file, item = read_dfki(suite_file()), suite.items.first()
    for spec in file.items:
        spec.positive_tokens = [*spec.positive_tokens[1:], "New."]
        spec.positive_regex = "new"

    def edit():
        base = suite.items.get(pk=item.pk).spec()
        edit_item(item=item, base=base, edited=replace(base, positive_regex="later"), user=owner)

    def states():
        plan = update_suite(file=file, suite=suite, user=owner)
        imported = stored(suite)
        if rival:
            edit() if rival == "before" else meanwhile(monkeypatch, edit)
        undone = undo_bulk_change(bulk=suite.bulk_changes.get(pk=plan.bulk_change), user=owner)
        assert len(undone.kept) == bool(rival)
        return imported, stored(suite), undone.kept

    with transaction.atomic(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(drafts.Edits, "_still_valid", lambda _: set())
        expected = states()
        transaction.set_rollback(True)
    assert expected[0] != expected[1]
    assert states() == expected


def test_an_import_is_planned_again_after_a_write(suite, owner, monkeypatch):
    item = suite.items.first()
    base = item.spec()
    edited = replace(base, positive_regex="other")
    meanwhile(monkeypatch, lambda: edit_item(item=item, base=base, edited=edited, user=owner))
    plan = update_suite(file=read_dfki(suite_file()), suite=suite, user=owner)
    assert [change.key for change in plan.changed] == [item.pk]


def test_a_failure_after_the_draft_leaves_nothing(suite, owner, monkeypatch):
    before = stored(suite)
    monkeypatch.setattr("suites.services.bulk_changes.act_on_items", None)
    with pytest.raises(TypeError):
        run_bulk_action(suite=suite, item_ids=keys(suite), action="move", user=owner, **PLACE)
    assert stored(suite) == before
    assert not suite.bulk_changes.filter(summary="").exists()


def test_deleting_a_suite_leaves_the_others(suite, report, owner):
    other = import_suite(file=read_dfki(suite_file()), name="Other", user=owner)
    before = stored(other)
    apply_token(item=suite.items.first(), sentence="New.", positive=True, user=owner)
    delete_suite(suite=suite, typed_name=suite.name)
    assert stored(Suite.objects.get()) == before
    assert not Item.objects.exclude(suite=other).exists()
    assert not Token.objects.exclude(item__suite=other).exists()


def test_an_undo_leaves_an_id_to_the_item_that_took_it_meanwhile(suite, owner, monkeypatch):
    twin = replace(suite.items.first().spec(), source="Neu.")
    bulk, _ = run_bulk_action(suite=suite, item_ids=keys(suite), action="archive", user=owner)
    archived = suite.items.count()
    meanwhile(monkeypatch, lambda: add_items(suite=suite, specs=[twin], cause=Cause(owner, "New")))
    kept = undo_bulk_change(bulk=bulk, user=owner).kept
    assert kept == ["Item 001 stays archived: another item has its id now."]
    assert suite.items.active().count() == archived
