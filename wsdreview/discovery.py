"""Each module under an app's `views`, `api` and `tasks` package declares its own routes or job handlers."""

import pkgutil
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.conf import settings


def modules(package: str) -> list[ModuleType]:
    """Import and return the modules of the package of that name in each of the project's apps."""
    specs = [find_spec(f"{app}.{package}") for app in settings.PROJECT_APPS]
    return [
        import_module(module.name)
        for spec in specs
        if spec
        for module in pkgutil.iter_modules(spec.submodule_search_locations, f"{spec.name}.")
    ]
