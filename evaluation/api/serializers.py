from typing import Any

from rest_framework import serializers

from evaluation.models import Evaluation, SuiteScore
from wsdreview.rest import texts_field


def _share(**options: Any) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, read_only=True, **options)


class EvaluationSerializer(serializers.ModelSerializer[Evaluation]):
    """Shares run from 0 to 1, and are null until it is `done` and while the test senses are unknown."""

    options = serializers.DictField(read_only=True)
    accuracy = _share(source="score.recall", help_text="An instance that was not attempted counts as wrong.")
    precision = _share(source="score.precision")
    correct = serializers.FloatField(source="score.correct", read_only=True)
    attempted = serializers.IntegerField(source="score.attempted", read_only=True)
    total = serializers.IntegerField(source="score.total", read_only=True)

    class Meta:
        model = Evaluation
        fields = [
            *["id", "system", "label", "options", "protocol", "done", "job", "created"],
            *["accuracy", "precision", "correct", "attempted", "total"],
        ]


class WordScoreSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="word.pk")
    word = serializers.CharField(source="word.name")
    accuracy = _share(source="result.score.recall")
    precision = _share(source="result.score.precision")
    attempted = serializers.IntegerField(source="result.attempted")
    total = serializers.IntegerField(source="result.total")
    occurrences = serializers.IntegerField(source="result.occurrences", allow_null=True, help_text="In parallel text.")


class ConfusionSerializer(serializers.Serializer[Any]):
    right = serializers.CharField()
    answer = serializers.CharField(allow_blank=True, help_text="Empty for instances that were not attempted.")
    instances = serializers.FloatField()


class UnmappedSerializer(serializers.Serializer[Any]):
    word = serializers.CharField(source="word.name")
    translation = serializers.CharField(allow_blank=True, help_text="Empty where none was found.")
    instances = serializers.IntegerField()
    example = serializers.CharField(allow_blank=True)


class AnsweredSentenceSerializer(serializers.Serializer[Any]):
    instance = serializers.IntegerField(source="instance_id")
    word = serializers.CharField(source="word.name")
    text = serializers.CharField()
    senses = texts_field()
    answer = serializers.DictField(child=serializers.FloatField(), help_text="Each sense's share.")
    output = serializers.CharField(source="rendering.sentence", allow_null=True, allow_blank=True)
    translation = serializers.CharField(source="rendering.lemma", allow_null=True, allow_blank=True)
    rule = serializers.IntegerField(source="rule.id", allow_null=True, help_text="With `show=corrected`.")


class ComparisonSerializer(serializers.Serializer[Any]):
    """The rows of each table, with the columns of its CSV file."""

    systems = serializers.ListField(child=serializers.DictField())
    words = serializers.ListField(child=serializers.DictField())
    pairs = serializers.ListField(child=serializers.DictField())


class SuiteScoreSerializer(serializers.ModelSerializer[SuiteScore]):
    result = serializers.DictField(read_only=True, help_text="As from `score_mt --json`.")

    class Meta:
        model = SuiteScore
        fields = ["id", "label", "suite", "result", "created"]


class AddedGlossesSerializer(serializers.Serializer[Any]):
    added = serializers.IntegerField()
