from rules.engine.differences import differences


def test_each_kind_of_change_is_named():
    old = {"go": {"a": None, "b": None, "c": 1.0, "d": 1.0, "e": 1.0}, "get": {"f": None}}
    new = {"go": {"g": None, "a": None, "b": 0.5, "c": 1.001, "d": 1.25, "e": None}}
    assert sorted(differences(old, new)) == [
        ("get", "removed", "f", "place 1", ""),
        ("go", "added", "g", "", "place 1"),
        ("go", "changed kind", "b", "place 2", "weight 0.50"),
        ("go", "changed kind", "e", "weight 1.00", "place 3"),
        ("go", "reweighted", "d", "weight 1.00", "weight 1.25"),
    ]


def test_only_the_rule_that_was_moved_counts_as_moved():
    found = differences({"go": dict.fromkeys("abcde")}, {"go": dict.fromkeys("bcdae")})
    assert list(found) == [("go", "moved", "a", "place 1", "place 4")]
