from django.urls import URLPattern, include, path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from wsdreview.discovery import modules


def _routes(package: str) -> list[URLPattern]:
    return [route for module in modules(package) for route in getattr(module, "urlpatterns", [])]


urlpatterns = [
    path("api/v1/", include((_routes("api"), "api"))),
    path("api/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    *_routes("views"),
]
