"""Forms for a corpus's settings, its senses and its tags."""

from typing import Any

from django import forms

from corpus.formats.records import split_senses
from corpus.models import Corpus
from corpus.services.splits import DEFAULT_SHARE, MAX_SEED, MAX_SHARE, MIN_SHARE
from corpus.tagging.languages import language_code
from wsdreview.errors import InputError
from wsdreview.limits import check_json


class LanguageField(forms.CharField):
    def to_python(self, value: Any) -> str:
        try:
            return language_code(name) if (name := super().to_python(value)) else ""
        except InputError as error:
            raise forms.ValidationError(error.message) from None


class NewCorpusForm(forms.ModelForm):
    class Meta:
        model = Corpus
        fields = ["name", "language", "target_language"]
        field_classes = {"language": LanguageField, "target_language": LanguageField}
        labels = {"language": "Language of the text", "target_language": "Language of the senses (optional)"}
        help_texts = {"language": "A code, such as en, pt or zh.", "target_language": "If the senses are translations."}
        widgets: dict[str, forms.Widget] = {"name": forms.TextInput({"dir": "auto", "autocomplete": "off"})}


class SettingsForm(forms.ModelForm):
    class Meta(NewCorpusForm.Meta):
        fields = ["description", "language", "target_language", "verdicts_needed"]
        labels = {**NewCorpusForm.Meta.labels, "verdicts_needed": "Verdicts that a rule needs"}
        help_texts = {
            **NewCorpusForm.Meta.help_texts,
            "language": "A code, such as en, pt or zh. It chooses the tagger for later uploads.",
            "verdicts_needed": "With two or more, annotators judge each rule blind and a manager settles disputes. "
            "If you raise it, accepted and rejected rules with fewer verdicts wait for more. "
            "Lowering it brings them back.",
        }
        widgets = {"description": forms.Textarea({"dir": "auto", "rows": 3})}


class DevSplitForm(forms.Form):
    percent = forms.IntegerField(
        label="Share, %",
        min_value=round(100 * MIN_SHARE),
        max_value=round(100 * MAX_SHARE),
        initial=round(100 * DEFAULT_SHARE),
    )
    seed = forms.IntegerField(min_value=0, max_value=MAX_SEED, initial=0)


class SenseForm(forms.Form):
    label = forms.CharField(
        show_hidden_initial=True,
        help_text="Sentences, rules and verdicts follow a new label. Published releases keep the old one.",
        widget=forms.TextInput({"dir": "auto", "autofocus": True, "autocomplete": "off"}),
    )
    gloss = forms.CharField(required=False, show_hidden_initial=True, widget=forms.Textarea({"dir": "auto", "rows": 2}))
    translations = forms.CharField(
        required=False,
        show_hidden_initial=True,
        help_text="Separate them with “;”.",
        widget=forms.TextInput({"dir": "auto"}),
    )


class LabelsField(forms.JSONField):
    """A list of labels in one control. A label may hold any separator, so the list travels as JSON."""

    def clean(self, value: Any) -> list[str]:
        try:
            labels = super().clean(value) or []
            check_json(labels)
        except ValueError, RecursionError:
            labels = None
        if not isinstance(labels, list) or not all(isinstance(label, str) for label in labels):
            raise forms.ValidationError("Expected a list of labels.")
        return labels


class TagForm(forms.Form):
    seen = LabelsField(required=False)
    senses = LabelsField(required=False)
    typed = forms.CharField(required=False)

    def labels(self) -> list[str]:
        typed = self.cleaned_data["typed"]
        return split_senses(typed) if typed else self.cleaned_data["senses"]
