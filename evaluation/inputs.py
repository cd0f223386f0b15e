"""What users send, read in the same way by pages and the API."""

from typing import Any

from rest_framework import serializers

from evaluation.models.evaluations import MAX_LABEL
from evaluation.reports.comparison import MAX_SYSTEMS
from evaluation.reports.errors import SHOWN
from evaluation.scoring.scorer import GRAINS
from evaluation.services.files import KINDS
from evaluation.systems import SYSTEMS, VARIANTS
from rules.reports.tables import FORMATS
from wsdreview.errors import InputError
from wsdreview.rest import id_field


class Input(serializers.Serializer[Any]):
    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        """The values, for a page. The API lets the serializer raise, which names each field."""
        given = cls(data=data)
        if not given.is_valid():
            name, messages = next(iter(given.errors.items()))
            first = next(iter(messages.values()))[0] if isinstance(messages, dict) else messages[0]
            raise InputError(f"{name.capitalize()}: {first}")
        return given.validated_data


def _text(length: int, help_text: str) -> serializers.CharField:
    return serializers.CharField(max_length=length, allow_blank=True, required=False, help_text=help_text)


class NewEvaluation(Input):
    systems = serializers.ListField(
        child=serializers.ChoiceField([*SYSTEMS, "paper"]),
        max_length=50,
        help_text="`paper` stands for all the systems of Carpuat and Wu.",
        error_messages={"required": "Choose at least one."},
    )
    words = serializers.ListField(
        child=serializers.CharField(max_length=200), max_length=10_000, required=False, help_text="By default, all."
    )
    release = id_field(required=False, help_text="For `release`. By default, the latest.")
    model = _text(500, "For `contextual`: one of the encoders that the site offers.")
    parallel = _text(80, "For `smt` and `unsupervised`: the name of a parallel text.")
    variants = serializers.ListField(
        child=serializers.ChoiceField(list(VARIANTS)), max_length=10, required=False, help_text="Of `smt`."
    )


class EvaluationFile(Input):
    kind = serializers.ChoiceField(list(KINDS), help_text="What `file` holds. For `mucow`, a system's output.")
    file = serializers.FileField()
    suite = serializers.FileField(required=False, help_text="For `mucow`: its key, or a scoring suite's JSON.")
    lemmas = serializers.FileField(required=False, help_text="For `mucow`: the output, lemmatised.")
    label = _text(MAX_LABEL, "What to call the system. By default, the file's name.")  # type: ignore[assignment]
    language = _text(40, "Of translations or glosses. By default, the corpus's target language.")
    encoding = _text(40, "By default it is detected.")


class ComparisonQuery(Input):
    id = serializers.ListField(
        child=id_field(), max_length=MAX_SYSTEMS, error_messages={"required": "Choose the evaluations to compare."}
    )
    grain = serializers.ChoiceField(GRAINS, default="fine", help_text="Coarse and mixed need a sense map.")


class TableQuery(ComparisonQuery):
    format = serializers.ChoiceField(list(FORMATS), default="csv")


class WordQuery(Input):
    word = id_field(help_text="A word's id.")


class SentenceQuery(Input):
    show = serializers.ChoiceField(list(SHOWN.items()), default="all")
    word = id_field(required=False, help_text="A word's id.")
    right = _text(200, "With `answer`, a cell of the word's confusion matrix.")
    answer = _text(200, "Empty for instances that were not attempted.")
    translation = _text(200, "The lemma that the target became.")
    beaten_by = id_field(required=False, help_text="The id of an evaluation that did better on the sentence.")


class NewGloss(Input):
    sense = id_field()
    gloss = serializers.CharField(max_length=200)
