from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from wsdreview.errors import InputError, ParameterError


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The values of a form that only checks input and is not shown again, or an error that names each bad field."""
    if not form.is_valid():
        raise ParameterError({name: list(map(str, errors)) for name, errors in form.errors.items()})
    return form.cleaned_data


@contextmanager
def errors_shown_in(form: BaseForm) -> Iterator[None]:
    """A service's refusal becomes the form's error, so that what was typed is kept."""
    try:
        yield
    except InputError as error:
        form.add_error(None, error.message)
