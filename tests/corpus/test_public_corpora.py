"""Each public corpus reads with the counts that its makers give. No model runs, since it changes no count."""

import re
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from corpus.formats.reading import Reading
from corpus.models import Corpus, Instance, Sense
from corpus.services.previews import preview


@pytest.mark.parametrize(
    ("folder", "counts"),
    [
        ("senseval3-english", {"EnglishLS.train": 7860, "EnglishLS.test": 3944}),
        ("line-hard-interest", {"line.pos": 4146, "hard.pos": 4333, "interest.pos": 2368}),
        ("all-words", {"semeval2007.data.xml": 455, "semeval2015.data.xml": 1022}),
    ],
)
def test_every_instance_is_read_and_tagged(data, folder, counts):
    shown = preview(paths=[data / folder])
    assert {file.name: file.instances for file in shown.files if file.instances} == counts
    assert (shown.error, shown.problems, sum(word.untagged for word in shown.words)) == ("", [], 0)


def test_semcor(data):
    reading = Reading([data / "semcor3.zip"])
    counts = Counter(target.word.name for _, passage in reading.passages() for target in passage.targets)
    assert (counts.total(), reading.problems, reading.fatal) == (234_136, [], [])
    verbs = {"come": 997, "get": 937, "give": 820, "go": 1006, "look": 582, "make": 1561, "take": 1054}
    assert {verb: counts[f"{verb}.v"] for verb in verbs} == verbs


def test_the_chinese_sample_is_stored_with_every_answer(data, load):
    folder = data / "semeval2007-chinese"
    train = load({}, folder / "Chinese_train_pos.xml", "--key", folder / "Chinese_train_pos.key")
    test = load({}, folder / "Chinese_test_pos.xml", "--key", folder / "ChineseLS.test.key", "--split=test")
    assert (train["added"], test["added"], train["skipped"] + test["skipped"]) == (2686, 935, [])
    assert sum(sum(word["senses"].values()) for word in test["words"].values()) == 2686 + 935
    assert Corpus.objects.values_list("language", "tagset").get() == ("zh", "pku")


def test_senseval_3_by_page_with_its_keys_and_dictionary(data, load, client, manager, corpus, run_jobs):
    client.force_login(manager)
    files = [SimpleUploadedFile(path.name, path.read_bytes()) for path in (data / "senseval3-english").iterdir()]
    shown = client.post(reverse("upload-preview", args=[corpus.name]), {"file": files})
    uploads = re.findall(r'name="uploads" value="(\d+)"', shown.text)
    client.post(reverse("start-import", args=[corpus.name]), {"uploads": uploads, "words": "arm.n, use.v"})
    run_jobs()
    assert "11,804 instances" in shown.text
    assert Counter(Instance.objects.visible().values_list("split", flat=True)) == {"train": 266 + 26, "test": 133 + 14}
    assert not Sense.objects.filter(gloss="").exclude(label="U").exists()
