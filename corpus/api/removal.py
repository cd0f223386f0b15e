"""Removing an import."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.models import Role
from corpus.services.removal import remove_import


@extend_schema(tags=["corpora"])
class OneImport(APIView):
    @extend_schema(summary="Remove an import", responses={204: None})
    def delete(self, request: Request, name: str, import_id: int) -> Response:
        """Its instances go, in every split of the same upload. Rules, verdicts and releases stay.

        The answer is 409 while a job of the corpus is under way.
        """
        imports = get_corpus(request, name, Role.MANAGER).imports.visible()
        remove_import(source=get_object_or_404(imports, pk=import_id))
        return Response(status=204)


urlpatterns = [path("corpora/<str:name>/uploads/<int:import_id>/", OneImport.as_view(), name="import")]
