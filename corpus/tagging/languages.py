"""Language codes, and the spaCy model that each language uses."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from wsdreview.errors import InputError

#: Languages written without spaces between words.
UNSPACED = {"zh", "ja", "th", "lo", "km", "my"}

_NAMES = {
    "ar": "arabic ara",
    "ca": "catalan cat",
    "cs": "czech ces",
    "da": "danish dan",
    "de": "german deu ger",
    "en": "english eng",
    "es": "spanish spa",
    "et": "estonian est",
    "eu": "basque eus",
    "fi": "finnish fin",
    "fr": "french fra fre",
    "it": "italian ita",
    "ja": "japanese jpn",
    "ko": "korean kor",
    "nl": "dutch nld",
    "pl": "polish pol",
    "pt": "portuguese por",
    "ro": "romanian ron",
    "ru": "russian rus",
    "sv": "swedish swe",
    "tr": "turkish tur",
    "zh": "chinese zho cmn",
}
#: The languages for which spaCy 3.8 has a pipeline.
_TRAINED = "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk zh"
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}


def language_name(code: str) -> str:
    """In English, or the code itself for a language that is not listed."""
    return _NAMES[code].split()[0].title() if code in _NAMES else code


def language_code(name: str) -> str:
    """`pt` for "pt-BR", "por" or "Portuguese"."""
    code = re.split(r"[-_]", name.strip().lower())[0]
    code = _CODES.get(code, code)
    if not re.fullmatch(r"[a-z]{2,3}", code):
        raise InputError(f"“{name}” is not a language code. Give one such as en, pt or zh.")
    return code


def configured_model(language: str) -> str:
    """The model that WSDREVIEW_MODELS names for the language, else the name of spaCy's small one."""
    entries = (entry.partition("=") for entry in os.environ.get("WSDREVIEW_MODELS", "").split(","))
    models = {code.strip(): model.strip() for code, _, model in entries}
    return models.get(language, f"{language}_core_{'web' if language in ('en', 'zh') else 'news'}_sm")


def model_installed(language: str, model: str | None = None) -> bool:
    """Whether the model, by default the language's configured one, is there to load."""
    model = configured_model(language) if model is None else model
    if not model:
        return False
    return (Path(model) / "config.cfg").is_file() or (model.isidentifier() and find_spec(model) is not None)


def model_remedy(language: str) -> str:
    """What to do about a language's missing model."""
    model = configured_model(language)
    if not model:
        return f"WSDREVIEW_MODELS names no model for {language}."
    if model == f"{language}_core_news_sm" and language not in _TRAINED.split():
        return f"spaCy publishes no model for {language_name(language)}. If you have one, name it in WSDREVIEW_MODELS."
    if model.isidentifier():
        return f"Run “python -m spacy download {model}”, or name another model in WSDREVIEW_MODELS."
    return f"Correct the entry for {language} in WSDREVIEW_MODELS, which leads to no model."
