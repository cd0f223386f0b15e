"""What the upload page lets a manager say about the files."""

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from corpus.formats.options import FORMAT_LABELS, REQUIRED_ROLES, ROLES, Options
from corpus.models import Split
from corpus.services.previews import Preview
from wsdreview.jobs.models import Upload

_NO_COLUMN = "none"
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "windows-1252": "Western (Windows-1252, Latin-1)",
    "mac-roman": "Western (Mac Roman)",
    "windows-1250": "Central European (Windows-1250)",
    "iso-8859-2": "Central European (Latin-2)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "windows-1257": "Baltic (Windows-1257)",
    "gb18030": "Chinese (GB18030, GBK)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "cp949": "Korean (EUC-KR)",
}


def _menu(label: str, unset: str, choices: dict[str, str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices={"": unset, **choices})


def _uploads() -> forms.ModelMultipleChoiceField:
    errors = {"invalid_choice": "An uploaded file is no longer kept. Reload the page and choose the files again."}
    return forms.ModelMultipleChoiceField(Upload.objects.none(), required=False, error_messages=errors)


class UploadForm(forms.Form):
    #: The files sent so far, those of them that are answer keys, and any to leave out from now on.
    uploads = _uploads()
    keys = _uploads()
    remove = _uploads()

    words = forms.CharField(required=False)
    split = _menu("Split", "As the files say, else train", {split: split for split in Split.values})
    format = _menu("Format", "Recognise it", FORMAT_LABELS)
    encoding = _menu("Encoding", "Recognise it", _ENCODINGS)
    language = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "Recognise it"}))
    headless = forms.BooleanField(required=False)
    skip_invalid = forms.BooleanField(required=False)
    induce = forms.BooleanField(required=False)

    def __init__(self, data: QueryDict, sent: QuerySet[Upload]) -> None:
        super().__init__(data)
        for field in self.fields.values():
            if isinstance(field, forms.ModelMultipleChoiceField):
                field.queryset = sent
        for role in ROLES:
            # The choices are known only once the files have been read. A value is a column's "number:heading".
            self.fields[f"column_{role}"] = forms.CharField(
                label=f"{role.title()} column", required=False, widget=forms.Select
            )

    def chosen(self) -> tuple[list[Upload], list[Upload]]:
        """The corpus files and the answer keys."""
        kept = [upload for upload in self.cleaned_data["uploads"] if upload not in self.cleaned_data["remove"]]
        keys = [upload for upload in kept if upload in self.cleaned_data["keys"]]
        return [upload for upload in kept if upload not in keys], keys

    def options(self) -> Options:
        given, columns = self.cleaned_data, {}
        for role in ROLES:
            if value := given[f"column_{role}"]:
                number, _, heading = value.partition(":")
                columns[role] = "" if value == _NO_COLUMN else number if given["headless"] else heading
        plain = {name: given[name] for name in ("split", "format", "encoding", "language", "skip_invalid")}
        return Options(words=[given["words"]], columns=columns, **plain)

    def settings(self) -> list[forms.BoundField]:
        return [self[name] for name in ("split", "format", "encoding", "language")]

    def columns_lead(self, preview: Preview) -> bool:
        """Whether the menus come first. They stay there once they have been used."""
        chosen = any(self.cleaned_data[f"column_{role}"] for role in REQUIRED_ROLES)
        return preview.needs_columns or (chosen and any(file.headings for file in preview.files))

    def columns(self, preview: Preview) -> list[forms.BoundField]:
        """A menu for each role, if the upload has a table. One whose columns were not recognised comes first."""
        tables = [file for file in preview.files if file.headings]
        if not tables:
            return []
        table = min(tables, key=lambda file: file.is_mapped)
        headings = {f"{number}:{heading}": heading[:40] for number, heading in enumerate(table.headings, 1)}
        for role in ROLES:
            found = "" if self.cleaned_data[f"column_{role}"] else table.mapping.get(role)
            unset = "Choose…" if role in REQUIRED_ROLES else "(optional)"
            choices = {"": f"Found: {found[:40]}" if found else unset, **headings}
            if role not in REQUIRED_ROLES:
                choices[_NO_COLUMN] = "No column"
            self.fields[f"column_{role}"].widget.choices = list(choices.items())
        return [self[f"column_{role}"] for role in ROLES]
