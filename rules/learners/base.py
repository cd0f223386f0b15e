"""What a run needs to know about a learner."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django import forms

from corpus.models import Corpus, Word
from corpus.table import Table
from rules.engine.findings import Findings
from wsdreview.errors import InputError
from wsdreview.forms import cleaned

Options = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Learner:
    name: str
    label: str
    description: str
    #: Its options, each with its default as `initial`. The form's `groups` may map headings to field names.
    form: type[forms.Form]
    #: The features that its table must have.
    features: Callable[[Options, Corpus], Iterable[str]]
    learn: Callable[[Table, Options, Word], Findings]
    #: A word is left out unless two of its senses have this many training instances.
    min_sense_count: Callable[[Options], int] = lambda options: 1
    #: Whether all its rules go to review, as evidence rules, rather than those that pass a selection test.
    proposes: bool = False

    @property
    def defaults(self) -> Options:
        return {name: field.initial for name, field in self.form.base_fields.items()}

    def changed(self, options: Options) -> list[tuple[str, str]]:
        """The label and value of each option that is not at its default."""
        fields = self.form.base_fields
        return [
            (str(fields[name].label or name), ", ".join(map(str, value)) if isinstance(value, list) else str(value))
            for name, value in options.items()
            if name in fields and value != fields[name].initial
        ]

    def options(self, given: Mapping[str, Any]) -> Options:
        """Every option, checked, with defaults for those not given."""
        if unknown := given.keys() - self.defaults.keys():
            known = ", ".join(self.defaults)
            raise InputError(f"The {self.name} learner has no option {min(unknown)[:40]}. Its options are {known}.")
        return cleaned(self.form({**self.defaults, **given}))


class NumbersField(forms.Field):
    """A few numbers, as a list or with commas between them."""

    MOST = 5

    def __init__(self, item: forms.IntegerField, **kwargs: Any) -> None:
        self.item = item
        super().__init__(**kwargs)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(f"{number:g}" for number in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[float]:
        items = value if isinstance(value, list | tuple) else str(value or "").replace(",", " ").split()
        if len(items) > self.MOST:
            raise forms.ValidationError(f"Give at most {self.MOST} numbers.")
        return sorted({self.item.clean(item) for item in items})
