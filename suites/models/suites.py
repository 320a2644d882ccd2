from collections.abc import Callable, Collection
from typing import Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, models
from django.utils import timezone

from tqautotest.formats.languages import LanguagePair
from tqautotest.scoring.suite_files.suite_file import MAX_NAME_LENGTH


class Role(models.TextChoices):
    OWNER = "owner"
    LINGUIST = "linguist"
    SUBMITTER = "submitter"


# The roles that may know which sentences count.
INSIDERS = (Role.OWNER, Role.LINGUIST)


class SuiteQuerySet(models.QuerySet["Suite"]):
    def of(self, user: User, roles: Collection[str] = INSIDERS) -> Self:
        """The user's own suites. Every query on a user's behalf starts here."""
        return self.filter(memberships__user=user, memberships__role__in=roles)


class Suite(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    source_language = models.CharField(max_length=20)
    target_language = models.CharField(max_length=20)
    description = models.TextField(blank=True)
    # Fixed by the first prepared set, so later edits do not change which distractors go out.
    distractor_order = models.CharField(max_length=32, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = SuiteQuerySet.as_manager()

    get_absolute_url: Callable[[], str]  # From ABSOLUTE_URL_OVERRIDES.

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def languages(self) -> LanguagePair:
        return LanguagePair(self.source_language, self.target_language)

    @property
    def is_answering(self) -> bool:
        return self.languages.is_answering

    def lock(self, *, to_delete: bool = False) -> None:
        """Make the current transaction the only one that writes this suite's rules and verdicts.

        SQLite has one writer anyway. With this, PostgreSQL gives the same guarantee per suite.
        `to_delete` also holds back new rows that refer to the suite.
        """
        if connection.features.has_select_for_update:
            locking = Suite.objects.select_for_update(no_key=not to_delete)
            list(locking.filter(pk=self.pk).values_list("pk"))


class Membership(models.Model):
    suite = models.ForeignKey(Suite, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)
    is_founder = models.BooleanField(default=False)

    get_absolute_url: Callable[[], str]  # From ABSOLUTE_URL_OVERRIDES.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suite", "user"], name="one_role_per_suite")]


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def open(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """Lets one person join, by a link."""

    suite = models.ForeignKey(Suite, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    note = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
