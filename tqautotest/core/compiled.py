"""For frequent queries that take the ORM longer to build than the database to run."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

Builder = Callable[..., QuerySet[Any]]


def rows_of(build: Builder, *arguments: Hashable) -> list[tuple[Any, ...]]:
    """Run `build(*arguments)`, and return its rows as the driver gives them.

    Only the SQL is remembered. So `build` must not read the database, the clock, or any field of
    a model but its key.
    """
    with connection.cursor() as cursor:
        cursor.execute(*_statement(build, *arguments))
        return list(cursor.fetchall())


@lru_cache(maxsize=500)
def _statement(build: Builder, *arguments: Hashable) -> tuple[str, Any]:
    return build(*arguments).query.sql_with_params()
