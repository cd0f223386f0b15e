from collections.abc import Iterable

from django import template

from rules.exports import FORMATS
from rules.exports.base import Format

register = template.Library()


@register.simple_tag
def rule_formats() -> Iterable[Format]:
    return FORMATS.values()
