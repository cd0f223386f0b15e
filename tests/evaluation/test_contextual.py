import numpy as np
import pytest
from django.urls import reverse

from corpus.models import Sentence
from evaluation.classifiers.encoder import Encoder, Passage
from tests.factories import COME, add_word
from wsdreview.errors import InputError


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The folder of a tiny BERT with random weights."""
    torch = pytest.importorskip("torch", reason="needs the contextual extra")
    transformers = pytest.importorskip("transformers", reason="needs the contextual extra")
    folder = tmp_path_factory.mktemp("tiny-bert")
    words = sorted({token.strip("*").partition("/")[0] for text, _ in COME for token in text.split()})
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s", *words]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.BertConfig(vocab_size=len(vocabulary), initializer_range=0.2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


def test_a_vector_depends_on_the_target_and_its_window_but_not_on_the_batch(model):
    encoder, far = Encoder(model), "today " * 5000
    passages = [
        Passage(f"we {far}", "comes", " back"),
        Passage("we ", "come", " back"),
        Passage(f"they {far}", "comes", " back"),
        Passage("we come ", "back", ""),
        Passage("", "\u200b", ""),
    ]
    vectors = encoder.encode(passages)
    assert np.allclose(vectors[0], vectors[2], atol=0.05)
    assert np.allclose(vectors[1], encoder.encode(passages[1:2])[0], atol=0.05)
    assert not np.allclose(vectors[1], vectors[3], atol=0.5)
    assert np.isfinite(vectors).all()


def test_the_encoder_tells_apart_what_the_sparse_features_cannot(model, corpus, evaluate):
    rows = [("*come/VB", sense, split) for sense in ("back", "here") for split in ("train", "train", "test")]
    for instance, (_, sense, _) in zip(add_word(corpus, "come.v", rows).instances.order_by("pk"), rows, strict=True):
        Sentence.objects.filter(instances=instance).update(before=f"{sense} {sense}")
    assert evaluate("naive-bayes").score.correct == 1
    assert evaluate("contextual", model=model).score.correct == 2


def test_a_folder_without_a_model_gets_a_message(model, tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        Encoder(str(tmp_path))


def test_the_api_loads_only_models_that_the_site_offers(model, tested, api, manager, monkeypatch):
    url, body = reverse("api:evaluations", args=["verbs"]), {"systems": ["contextual"], "model": model}
    refused = api(manager).post(url, body)
    assert (refused.status_code, "WSDREVIEW_ENCODERS" in refused.json()["detail"]) == (400, True)
    monkeypatch.setenv("WSDREVIEW_ENCODERS", model)
    assert api(manager).post(url, body).status_code == 202
