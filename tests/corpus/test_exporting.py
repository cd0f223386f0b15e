import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError

from corpus.formats.arff import read_arff
from corpus.formats.c45names import read_c45
from corpus.formats.sources import open_source
from corpus.models import Instance, Sense
from corpus.services.exports import Selection, export_corpus
from tests.commands import command
from tests.corpus.formats.samples import CONLLU, CSV, SEMCOR, SENSEVAL
from tests.corpus.importing import instances

AWKWARD = [
    {"word": "come.v", "senses": ["a|b; c", "50%20", "=x"], "text": '=1+1 <head>came</head> "<b>&amp;" #, it\'s _ é'},
    {"word": "come.v", "senses": [], "text": "-Come. Then sit.", "id": "a b|c", "split": "test", "translation": "@x"},
    {"word": "come.v", "senses": ["NA"], "text": "Come.", "id": "a b|c", "before": "Look.", "after": "Now."},
    {"word": "take place", "senses": ["1.10"], "text": "It took place."},
]
WEKA = Path("/usr/share/java/weka.jar")


def essence(rows, *more):
    names = ("word", "id", "senses", "split", "text", "translation", "before", "after", *more)
    return sorted(([row[name] for name in names] + [row["tokens"][row["target"]]] for row in rows), key=str)


@pytest.mark.parametrize("format", ["jsonl", "csv", "conllu", "senseval"])
def test_export_then_import_gives_the_same_instances(load, format):
    load({"a.xml": SEMCOR, "b.csv": CSV, "c.xml": SENSEVAL, "d.jsonl": "\n".join(map(json.dumps, AWKWARD))})
    assert load({"export": command("export_corpus", "c", "--format", format)}, corpus="again")["added"] == 10
    kept = () if format == "csv" else ("tokens", "tags", "target")
    assert essence(instances("again"), *kept) == essence(instances("c"), *kept)


@pytest.mark.parametrize("format", ["jsonl", "conllu"])
def test_a_parse_survives_too(load, format):
    load({"a.conllu": CONLLU}, "--language=pt")
    load({"export": command("export_corpus", "c", "--format", format)}, corpus="again")
    assert instances("again") == instances("c")


def test_ids_that_two_imports_share_are_told_apart(load):
    load({"a.xml": SENSEVAL})
    load({"b.xml": SENSEVAL.replace("baking", "war")})
    assert load({"export": command("export_corpus", "c")}, corpus="again")["added"] == 2


def test_a_line_has_the_features_and_the_merged_sense(come):
    Sense.objects.filter(label="voltar").update(merged_into=come.senses.get(label="regressar"))
    line = instances("verbs")[0]
    assert (line["senses"], line["target"], line["features"]["bwr_1"]) == (["regressar"], 1, "back")
    assert "bwl_2" not in line["features"]


def test_only_the_chosen_splits_and_finished_imports_are_exported(corpus, come):
    def lines(*splits):
        export = export_corpus(selection=Selection(corpus, splits=splits), format="jsonl")
        return b"".join(export.chunks).count(b"\n")

    Instance.objects.filter(position=0).update(split="test")
    assert (lines("train", "dev"), lines("test")) == (come.size - 1, 1)
    corpus.imports.update(done=False)
    assert lines("train") == 0


def test_feature_tables_come_as_one_or_for_each_word(load, tmp_path):
    load({"a.csv": CSV + "<head>Go</head>.,../go,ir"})
    for format, output in [("arff", "all.arff"), ("arff", "each.zip"), ("c45", "each"), ("c45", "all.names")]:
        command("export_corpus", "c", "--format", format, "--setting=S3", "--output", tmp_path / output)
    together = read_arff(open_source(tmp_path / "all.arff"))
    assert [attribute.name for attribute in together.attributes][:2] == ["word", "bwr_1"]
    assert zipfile.ZipFile(tmp_path / "each.zip").namelist() == ["come.v.arff", "look.n.arff", "%2E.%2Fgo.arff"]
    come = read_c45(*(open_source(tmp_path / "each" / f"come.v.{suffix}") for suffix in ("names", "data")))
    assert (come.attributes[0].values, come.target.values) == (["back", "here"], ["vir", "voltar"])
    assert len((tmp_path / "all.data").read_text().splitlines()) == 4


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="needs Weka")
def test_weka_reads_the_arff(load, tmp_path):
    load({"b.csv": CSV, "d.jsonl": "\n".join(map(json.dumps, AWKWARD))})
    command("export_corpus", "c", "--format=arff", "--output", tmp_path / "c.arff")
    weka = ["java", "-cp", WEKA, "weka.core.Instances", tmp_path / "c.arff"]
    assert "Num Instances:  6" in subprocess.run(weka, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(("arguments", "message"), [(["nope"], "no corpus"), (["verbs", "--words=go"], "no word go")])
def test_what_is_not_there_is_named(come, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("export_corpus", *arguments)


def test_json_names_the_file_and_needs_one(load, tmp_path):
    load({"b.csv": CSV})
    path = str(tmp_path / "out.jsonl")
    assert json.loads(command("export_corpus", "c", "--output", path, "--json")) == {"output": path}
    with pytest.raises(CommandError, match="give --output"):
        command("export_corpus", "c", "--json")
