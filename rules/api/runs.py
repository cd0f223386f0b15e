"""Starting runs and listing them."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from corpus.access import get_corpus
from corpus.formats.records import split_names
from corpus.models import Role
from rules.learners import DEFAULT_LEARNER, learners
from rules.learners.base import NumbersField
from rules.models.runs import Run
from rules.services.runs import start_run
from wsdreview.accounts.access import user_of
from wsdreview.jobs.serializers import JobSerializer, started
from wsdreview.rest import Flag, paged, read, texts_field


def _option(field: forms.Field, **more: Any) -> serializers.Field:
    """Describes a learner's option to the schema. The learner's own form checks the value."""
    if isinstance(field, NumbersField):
        return serializers.ListField(child=_option(field.item), **more)
    if isinstance(field, forms.MultipleChoiceField):
        return texts_field(**more)
    kinds = [
        (forms.FloatField, serializers.FloatField),
        (forms.IntegerField, serializers.IntegerField),
        (forms.BooleanField, Flag),
        (forms.Field, serializers.CharField),
    ]
    return next(own for kind, own in kinds if isinstance(field, kind))(allow_null=field.initial is None, **more)


class NamesField(serializers.ListField):
    """A list of names, or one text with commas between them."""

    def to_internal_value(self, data: Any) -> list[str]:
        texts = super().to_internal_value([data] if isinstance(data, str) else data)
        return [name for text in texts for name in split_names(text)]


class StartRunSerializer(serializers.Serializer[Any]):
    """Beside `learner` and `words`, give any of that learner's options."""

    learner = serializers.ChoiceField(list(learners()), default=DEFAULT_LEARNER)
    words = NamesField(
        child=serializers.CharField(max_length=20_000),
        max_length=1000,
        required=False,
        help_text="Lemmas or names such as come.v. By default, every word.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        options = {
            name: _option(
                field,
                required=False,
                help_text=f"For {learner.name}. {field.label}, by default {field.initial}. {field.help_text}".strip(),
            )
            for learner in learners().values()
            for name, field in learner.form.base_fields.items()
        }
        return super().get_fields() | options

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # A misspelt threshold would otherwise run with its default.
        if unknown := set(self.initial_data) - self.fields.keys():
            raise serializers.ValidationError({min(unknown)[:40]: "There is no such option."})
        return attrs


class RunSerializer(serializers.ModelSerializer[Run]):
    status = serializers.CharField(help_text="queued, running, done, failed or cancelled.")
    words = texts_field(help_text="As they were given. Empty for every word.")
    options = serializers.DictField()
    totals = serializers.DictField(
        child=serializers.IntegerField(), help_text="Once done: `words`, `trees`, `branches`, `rules` and `selected`."
    )
    author = serializers.CharField(allow_null=True)
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Run
        fields = ["id", "learner", "words", "options", "status", "totals", "author", "created", "finished", "job"]


@extend_schema(tags=["runs"])
class Runs(APIView):
    @extend_schema(summary="List runs, the latest first", responses=RunSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return paged(request, get_corpus(request, name).runs.select_related("job", "author"), RunSerializer)

    @extend_schema(summary="Induce rules, as a job", request=StartRunSerializer, responses={202: JobSerializer})
    def post(self, request: Request, name: str) -> Response:
        """The job's result has the `run`'s id and its totals. If the same run is under way, its job is returned."""
        corpus, given = get_corpus(request, name, Role.MANAGER), read(StartRunSerializer, request)
        learner, words = given.pop("learner"), given.pop("words", [])
        run = start_run(corpus=corpus, user=user_of(request), learner=learner, words=words, options=given)
        assert run.job
        return started(request, run.job)


@extend_schema(tags=["runs"])
class OneRun(APIView):
    @extend_schema(summary="Get a run", responses=RunSerializer)
    def get(self, request: Request, name: str, run_id: int) -> Response:
        run = get_object_or_404(get_corpus(request, name).runs, pk=run_id)
        return Response(RunSerializer(run, context={"request": request}).data)


urlpatterns = [
    path("corpora/<str:name>/runs/", Runs.as_view(), name="runs"),
    path("corpora/<str:name>/runs/<int:run_id>/", OneRun.as_view(), name="run"),
]
