"""The parts of the OpenAPI document that are the same for every operation."""

from typing import Any

from drf_spectacular import openapi

from wsdreview.rest import NOT_FOUND, Pagination

_TEXT = {"type": "string"}
_PROBLEM = {
    "type": "object",
    "required": ["file", "line", "reason"],
    "properties": {"file": _TEXT, "line": {"type": "integer", "nullable": True}, "reason": _TEXT},
}
_ERROR = {
    "type": "object",
    "required": ["detail"],
    "properties": {
        "detail": {**_TEXT, "description": "The cause and, where there is one, the remedy."},
        "problems": {"type": "array", "items": _PROBLEM, "description": "Faults in uploaded files."},
        "fields": {
            "type": "object",
            "additionalProperties": {"type": "array", "items": _TEXT},
            "description": "Messages by the name of the field or parameter at fault.",
        },
    },
}
_OF_ANY_REQUEST = {
    "400": "The input cannot be used.",
    "401": "The token is missing, wrong or revoked.",
    "403": "Your role does not allow this.",
    "404": NOT_FOUND,
    "429": "Too many requests. `Retry-After` gives the seconds to wait.",
}
_OF_A_WRITE = {
    "409": "Someone else changed the object first.",
    "413": "The request is too large.",
    "415": "The body's media type is not supported.",
}


class AutoSchema(openapi.AutoSchema):
    def _get_paginator(self) -> Any:
        """Views that are not generic page their lists with `rest.paged`, and have no `pagination_class` to say so."""
        if self.method == "GET" and not hasattr(self.view, "pagination_class"):
            return Pagination()
        return super()._get_paginator()


def document_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Add the responses of `rest.handle_exception` to every operation that does not describe them itself."""
    result.setdefault("components", {}).setdefault("schemas", {})["Error"] = _ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            for status, description in (_OF_ANY_REQUEST | ({} if method == "get" else _OF_A_WRITE)).items():
                operation["responses"].setdefault(status, {"description": description, "content": content})
    return result
