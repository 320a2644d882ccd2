"""A suite's bulk actions and imports."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import SuiteResource
from api.inputs import StrictSerializer, texts_field
from suites.services.bulk_undo import undo_bulk_change


class BulkChangeSerializer(StrictSerializer):
    id = serializers.IntegerField()
    summary = serializers.CharField()
    author = serializers.CharField()
    created_at = serializers.DateTimeField()
    undone_at = serializers.DateTimeField(allow_null=True)
    undone_by = serializers.CharField(allow_null=True)
    kept = texts_field(help_text="What the undo could not take back.")


class BulkChanges(SuiteResource):
    """Bulk actions and imports, newest first."""

    serializer_class = BulkChangeSerializer

    def list(self, request: Request, suite_id: str) -> Response:
        changes = self.suite.bulk_changes.select_related("author", "undone_by")
        return self.paged(changes, BulkChangeSerializer)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def undo(self, request: Request, suite_id: str, pk: str) -> Response:
        """Take it back, and keep what was changed later. A second undo is refused.

        Items that it added are removed, or archived if they were edited or are in use.
        """
        change = get_object_or_404(self.suite.bulk_changes, pk=pk)
        return Response(BulkChangeSerializer(undo_bulk_change(bulk=change, user=self.user)).data)
