"""The list of the user's corpora, where an admin starts a new one."""

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from corpus.forms import NewCorpusForm
from corpus.models import Corpus, Role, Word
from corpus.services.corpora import create_corpus
from wsdreview.accounts.access import user_of
from wsdreview.paging import page_of


@require_http_methods(["GET", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = NewCorpusForm(request.POST if request.method == "POST" else None)
    if form.is_bound and not user.is_superuser:
        raise PermissionDenied("Only an admin can create a corpus.")
    if form.is_valid():
        return redirect("upload", create_corpus(**form.cleaned_data).name)

    page = page_of(request, Corpus.objects.visible_to(user), 30)
    words = Word.objects.visible().filter(corpus__in=list(page)).values("corpus")
    sizes = {row["corpus"]: row for row in words.annotate(words=Count("pk"), total=Sum("size"))}
    corpora = [(corpus, Role(corpus.role).label.lower(), sizes.get(corpus.pk)) for corpus in page]
    return render(request, "corpus/home.html", {"page": page, "corpora": corpora, "form": form})


urlpatterns = [path("", home, name="home")]
