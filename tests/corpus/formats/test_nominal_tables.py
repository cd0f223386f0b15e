import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.formats.arff import read_arff, write_arff
from corpus.formats.c45names import read_c45, write_data, write_names
from corpus.formats.nominal import NominalTable
from corpus.formats.sources import Source
from corpus.table import Column
from wsdreview.errors import InputError

HEADER = "@relation r\n@attribute a {x,y}\n@attribute c {p,q}\n@data\n"
NAMES = "p, q.\na: x, y.\n"
awkward = st.text("ab?,.:|\\'\"%{}@ é中1", min_size=1, max_size=5).map(lambda text: unicodedata.normalize("NFC", text))


def arff(text):
    return read_arff(Source.of("t.arff", text.encode(), "utf-8"))


def c45(names, data):
    return read_c45(Source.of("t.names", names.encode(), "utf-8"), Source.of("t.data", data.encode(), "utf-8"))


def rows(table):
    columns = [[[*values, None][code] for code in codes] for _, values, codes in [*table.attributes, table.target]]
    return list(zip(*columns, strict=True))


def table_of(pairs):
    values, senses = zip(*pairs, strict=True)
    return NominalTable.of({"a b": Column.of(value and [value] for value in values)}, Column.of([s] for s in senses))


@given(st.lists(st.tuples(st.none() | awkward | st.just("a\tb\n"), awkward), min_size=1, max_size=12))
def test_any_value_survives_arff(pairs):
    assert rows(arff("".join(write_arff("my word", table_of(pairs))))) == pairs


@given(st.lists(st.tuples(st.none() | awkward | st.just("ignore"), awkward), min_size=1, max_size=12))
def test_any_table_survives_c45_and_so_does_any_value_that_it_can_spell(pairs):
    table = table_of(pairs)
    read = c45("".join(write_names(table)), "".join(write_data(table)))
    for before, after in [(table.attributes[0], read.attributes[0]), (table.target, read.target)]:
        assert (after.name in ("a b", "the class"), after.codes.tolist()) == (True, before.codes.tolist())
        assert len(after.values) == max(2, len(before.values))
        if not any(" " in value or value in ("?", "'?'") for value in before.values):
            assert after.values[: len(before.values)] == before.values


def test_arff_as_people_write_it():
    text = (
        "\ufeff% it's a comment\r\n@RELATION 'r'\r\n@ATTRIBUTE\t'first one'{'yes', \"no way\",\r\n  '?', 5'o} % why\r\n"
        "@attribute c { p , q }\r\n\r\n@DATA\r\nyes,p\r\n 'no way' , q % note\r\n?\tp\r\n'?',q\r\n{1 q}\r\n"
        "{0 'no way'}\r\n5'o,p % it's\r\n{}"
    )
    assert arff(text).attributes[0].name == "first one"
    firsts = ["yes", "no way", None, "?", "yes", "no way", "5'o", "yes"]
    assert rows(arff(text)) == list(zip(firsts, "pqpqqppp", strict=True))


def test_arff_rows_may_have_spaces_between_their_values():
    assert rows(arff(HEADER + "x p\n'y'  q\n? p")) == [("x", "p"), ("y", "q"), (None, "p")]


def test_c45_as_people_write_it():
    names = "| classes\r\np,\r\n q\r\n\r\nid: ignore.\r\na: U.S., new  york, 1.5, \\:. b: discrete 5 | free"
    data = "1, U.S., k, p.\r\n\r\n| nothing\r\n2,new york,l,q | why\r\n3,\\:,?,p\r\n4,1.5,k,q."
    assert rows(c45(names, data)) == [("U.S.", "k", "p"), ("new york", "l", "q"), (":", None, "p"), ("1.5", "k", "q")]


@pytest.mark.parametrize(
    ("read", "message"),
    [
        (lambda: arff("@attribute age NUMERIC\n@data\n"), "line 1: the attribute “age” is numeric"),
        (lambda: arff("@attribute a {x,\n@data\n"), "line 1: .* no closing brace"),
        (lambda: arff("a,b\n"), "line 1: expected @relation"),
        (lambda: arff("@attribute a {x}\n"), "no @data"),
        (
            lambda: arff(HEADER + "x,p\nx\nz,p\n"),
            "line 6: expected 2 values.*\n.*line 7: “z” is not a declared value of a",
        ),
        (lambda: arff(HEADER + "x,p,{2}\n"), "line 5: rows with a weight"),
        (lambda: arff(HEADER + "{2 p}\n"), "line 5: expected an attribute's number below 2"),
        (lambda: c45("p, q.\n\nage: continuous.\n", ""), "line 3: the attribute “age” is numeric"),
        (lambda: c45("a: x, y.\n", ""), "must begin with the classes"),
        (lambda: c45("p, q.\na: x,\nb: y, z.\n", ""), "line 3: a colon"),
        (lambda: c45(NAMES, "x,p\ny\nx,r\n"), "t.data, line 2: expected 2.*\n.*line 3: “r” is not .* of the class"),
    ],
)
def test_a_fault_is_named_with_its_line(read, message):
    with pytest.raises(InputError, match=message):
        read()


@given(st.text("ax,p.:|\\'\"%{} \n?\t1", max_size=30))
def test_noise_is_read_or_refused_but_never_crashes(noise):
    for read in (lambda: arff(HEADER + noise), lambda: arff(f"@attribute {noise}\n@data"), lambda: c45(noise, noise)):
        try:
            assert read().target.codes.ndim == 1
        except InputError as error:
            assert error.problems
