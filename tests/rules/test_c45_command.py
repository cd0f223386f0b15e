import json

import pytest
from django.core.management import CommandError, call_command

ROWS = "back,voltar\n" * 5 + "here,vir\n" * 5 + "?,vir\nback,?\n"


@pytest.fixture
def tables(tmp_path):
    (tmp_path / "come.v.names").write_text("vir, voltar.\nnext: back, here, in.\n")
    (tmp_path / "come.v.data").write_text(ROWS)
    (tmp_path / "come.arff").write_text("@attribute next {back,here,in}\n@attribute sense {vir,voltar}\n@data\n" + ROWS)
    return [str(tmp_path / name) for name in ("come.v.names", "come.v.data", "come.v", "come.arff")]


def test_each_way_to_name_a_table_gives_its_non_empty_leaves(tables, capsys):
    call_command("c45", *tables, "--json")
    output = capsys.readouterr()
    leaves = [
        {"conditions": [["next", "back"]], "class": "voltar", "weight": 5.5},
        {"conditions": [["next", "here"]], "class": "vir", "weight": 5.5},
    ]
    assert [(tree["table"], tree["leaves"]) for tree in json.loads(output.out)["trees"]] == [
        (t, leaves) for t in tables
    ]
    assert "rows with no class are left out (1)" in output.err


def test_the_tree_is_drawn_for_people(tables, capsys):
    call_command("c45", tables[0], "--unpruned")
    assert capsys.readouterr().out.splitlines()[2:] == ["next = back: voltar (5.5/0.5)", "next = here: vir (5.5)"]


def test_bad_arguments_get_a_message(tables, tmp_path):
    (tmp_path / "empty.arff").write_text("@attribute sense {a,b}\n@data\n")
    (tmp_path / "table.csv").write_text(ROWS)
    for arguments, message in [
        ([tables[0], "--confidence", "25"], "at most 1"),
        ([tmp_path / "missing.names"], "missing.names"),
        ([tmp_path / "empty.arff"], "no row with a class"),
        ([tmp_path / "table.csv"], "is not a table"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_command("c45", *arguments)


def test_real_arff_tables_are_fitted_or_refused_by_attribute(data, capsys):
    call_command("c45", data / "arff/vote.arff", data / "arff/soybean.arff", "--json")
    weights = [sum(leaf["weight"] for leaf in tree["leaves"]) for tree in json.loads(capsys.readouterr().out)["trees"]]
    assert weights == pytest.approx([435, 683])
    with pytest.raises(CommandError, match="“duration” is numeric"):
        call_command("c45", data / "arff/labor.arff")
