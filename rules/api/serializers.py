"""The shapes that the rule and review endpoints share."""

from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from corpus.models import Sense, Word
from rules.engine.conditions import MAX_CONDITIONS, MAX_VALUES, Conditions, canonical, from_json, to_json
from rules.engine.folding import MatchedRule
from rules.engine.notation import MAX_LENGTH, parse_rule, write_rule
from rules.engine.wording import describe
from rules.models import Rule, Status, Verdict
from rules.services.editing import find_sense
from rules.services.recount import freshen
from rules.services.verdicts import MAX_COMMENT, Marks
from rules.shapes import rules_json
from wsdreview.errors import InputError
from wsdreview.rest import Flag, texts_field


class ConditionSerializer(serializers.Serializer[Any]):
    feature = serializers.CharField(max_length=40)
    op = serializers.ChoiceField(["in", "not_in"], default="in")
    values = texts_field(min_length=1, max_length=MAX_VALUES)


class CountsSerializer(serializers.Serializer[Any]):
    right = serializers.IntegerField(help_text="The conditions hold and the sense is right.")
    wrong = serializers.IntegerField(help_text="The conditions hold and the sense is wrong.")
    missed = serializers.IntegerField(help_text="The conditions don't hold and the sense is right.")
    rest = serializers.IntegerField()


class OriginSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    learner = serializers.CharField()
    setting = serializers.CharField(allow_null=True)
    min_count = serializers.IntegerField(allow_null=True)
    confidence = serializers.FloatField(allow_null=True)
    selected = serializers.BooleanField(help_text="Whether `known` passes the paper's filter.")
    known = CountsSerializer()
    unknown = CountsSerializer()
    weight = serializers.FloatField(allow_null=True)
    order = serializers.IntegerField(allow_null=True)


class BriefRuleSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(allow_null=True, help_text="Null for a rule that is only suggested.")
    sense = serializers.CharField()
    text = serializers.CharField()
    conditions = ConditionSerializer(many=True)
    counts = CountsSerializer(help_text="Over the training instances.")


class RuleSerializer(BriefRuleSerializer):
    id = serializers.IntegerField()
    corpus = serializers.CharField()
    word = serializers.CharField()
    word_id = serializers.IntegerField()
    description = serializers.CharField(help_text="The conditions in plain words.")
    status = serializers.ChoiceField(Status.values)
    weight = serializers.FloatField(allow_null=True, help_text="Null for a decisive rule. A release refits it.")
    dev = serializers.DictField(child=serializers.IntegerField(), help_text="`right` and `wrong` on the dev split.")
    measures = serializers.DictField(
        child=serializers.FloatField(allow_null=True), help_text="Null where undefined or infinite."
    )
    passes = serializers.DictField(child=serializers.BooleanField(), help_text="The `filter` and the `evidence` test.")
    origins = OriginSerializer(many=True)
    superseded_by = serializers.IntegerField(allow_null=True)
    version = serializers.IntegerField(help_text="Rises when the rule is superseded, restored or ruled on.")


def brief(rule: MatchedRule) -> dict[str, Any]:
    """The shape that `BriefRuleSerializer` documents."""
    return {
        "id": rule.id or None,
        "sense": rule.sense,
        "text": write_rule(rule.conditions, rule.sense),
        "conditions": to_json(rule.conditions),
        "counts": rule.counts._asdict(),
    }


def full(rules: Sequence[Rule]) -> list[dict[str, Any]]:
    """The shape that `RuleSerializer` documents, built directly because a serializer would double a page's time."""
    freshen(rules)
    return [
        shape
        | {
            "corpus": rule.corpus.name,
            "word_id": rule.word_id,
            "description": describe(rule.tests),
            "superseded_by": rule.superseded_by_id,
            "version": rule.version,
        }
        for rule, shape in zip(rules, rules_json(rules), strict=True)
    ]


class ContentSerializer(serializers.Serializer[Any]):
    """A rule as `text` in the paper's notation, or as `conditions` and `sense`."""

    text = serializers.CharField(required=False, max_length=MAX_LENGTH)
    conditions: Any = serializers.ListField(child=ConditionSerializer(), required=False, max_length=MAX_CONDITIONS)
    sense = serializers.CharField(required=False, max_length=200)


def read_content(given: dict[str, Any], word: Word, source: Rule | None) -> tuple[Conditions, Sense]:
    """The conditions and sense of a `ContentSerializer`. What it leaves out is the source's."""
    conditions, label = source.tests if source else None, given.get("sense")
    if "text" in given and "conditions" in given:
        raise InputError("Give the rule as text or as conditions, not both.")
    if "text" in given:
        conditions, written = parse_rule(given["text"])
        label = written or label
    elif "conditions" in given:
        conditions = canonical(from_json(given["conditions"]))
    sense = find_sense(word, label) if label else source and source.sense
    if not conditions or not sense:
        raise InputError("Give the rule's conditions and its sense.")
    return conditions, sense


class VerdictSerializer(serializers.ModelSerializer[Verdict]):
    """A rule that is useful or unexpected is accepted. One that is neither is rejected."""

    user = serializers.CharField(source="user.username", read_only=True)
    useful = Flag(required=False)
    unexpected = Flag(required=False)
    comment = serializers.CharField(
        required=False, allow_blank=True, max_length=MAX_COMMENT, help_text="Left out, your earlier comment stays."
    )

    class Meta:
        model = Verdict
        fields = ["rule", "user", "useful", "unexpected", "comment", "updated"]
        read_only_fields = ["rule", "updated"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # Without this, an empty or misspelt body would reject the rule.
        if "useful" not in attrs and "unexpected" not in attrs:
            raise serializers.ValidationError("Give useful, unexpected or both.")
        return attrs


def marks_of(verdict: dict[str, Any]) -> Marks:
    return Marks(verdict.get("useful", False), verdict.get("unexpected", False), verdict.get("comment"))
