"""Values cross exactly, both ways."""

import pickle
from fractions import Fraction

import numpy
import pytest

import sprague

CROSSING = [
    ("none", None),
    ("true", True),
    ("-2^200", -(2**200)),
    ("2^63", 2**63),
    ("-7/3", Fraction(-7, 3)),
    ('"é\\"x"', 'é"x'),
    ("(1, [2, 3])", (1, [2, 3])),
    ("{(1, 2), (0, 5)}", frozenset({(1, 2), (0, 5)})),
    ('dict([(1, "a")])', {1: "a"}),
    ("3..10^30", range(3, 10**30 + 1)),
    ("L", sprague.Outcome.L),
    ("D", sprague.Outcome.D),
]


@pytest.mark.parametrize(("text", "value"), CROSSING)
def test_a_value_crosses_both_ways(s, text, value):
    out = s.eval(text)
    assert (out, type(out)) == (value, type(value))
    assert s.eval(f"given == ({text})", given=value) is True


def test_a_list_in_a_set_stays_a_list(s):
    members = s.eval("{[1, 2], [3]}")
    assert sorted(members) == [[1, 2], [3]]
    assert s.eval("[3] in members", members=members)
    with pytest.raises(sprague.DataError):
        s.eval("{1, true}")


def test_a_string_is_data(s):
    for text in ["1 + 1", '") + save("x.csv", [1]) + ("', "a\r\nb\u200b\0"]:
        assert s.eval("text", text=text) == text
        s["kept"] = text
        assert s["kept"] == text
    for name in ["a = 1; let b", "for", "1", "f(x)"]:
        with pytest.raises(sprague.Error):
            s[name] = 1
    with pytest.raises(sprague.Error):
        s["1 + 1"]


def test_what_cannot_cross_is_refused(s):
    endless = []
    endless.append(endless)
    for value, hint in [(0.5, "Fraction"), (numpy.ones(2), "float"), (object(), "no `object`"), (endless, "nested")]:
        with pytest.raises(sprague.DataError, match=hint):
            s.eval("x", x=value)


def test_numpy_integers_are_taken(s):
    assert s.eval("(a, b, c)", a=numpy.uint64(2**63), b=numpy.eye(2, dtype=int), c=range(0, 5, 2)) == (
        2**63,
        [[1, 0], [0, 1]],
        [0, 2, 4],
    )


def test_names_last_for_one_call_and_a_let_for_good(s):
    s.run("let n = 1; def f() = n")
    assert s.eval("(n, f(), expression)", n=2, expression=3) == (2, 1, 3)
    assert s["n"] == 1
    s["n"] = 5
    assert s.run("print f()") == "5\n"


def test_games_have_sums_and_comparisons(s):
    up, star = s.eval("(up, *)")
    assert up > 0 and not star >= 0 and star + star == 0 and -up < 0 and 2 * up - up == up
    assert Fraction(1, 2) in {s.eval("{0 | 1}")} and up not in [[], sprague.Outcome.P, None]
    assert s["Nim"](1) == star and str(s["Subtraction"][{1, 2}](4)) == "Subtraction[{1, 2}](4)"
    assert s.eval("grundy(g)", g=s.eval("Nim(3)") + s.eval("Nim(5)")) == 6


def test_a_record_has_fields(s):
    found = s.eval("period(Kayles)")
    assert (found.period, found.preperiod, found.proved) == (12, 71, True)
    assert not hasattr(found, "colour")


def test_only_values_pass_between_sessions(s):
    other = sprague.Session()
    s.run("game G(n) { subtract 1 }")
    other.run("game G(n) { subtract 2 }")
    with pytest.raises(sprague.Error, match="another session"):
        other.eval("grundy(g)", g=s.eval("G(1)"))
    assert other.eval("temperature(g)", g=s.eval("{3 | -1}")) == 2


def test_a_table_is_an_array(s):
    bar = numpy.asarray(s.eval("table(StepChocolate[2], 0, 0..1, 0..2)"))
    assert bar.dtype == numpy.int64 and bar.tolist() == [[0, 1, 2], [-1, -1, 3]]
    assert numpy.asarray(s.eval("table((a, b) => a < b, 0..1, 0..1)")).tolist() == [[False, True], [False, False]]
    assert numpy.asarray(s.eval("table(n => 2^n, [1, 70])")).tolist() == [2, 2**70]
    assert numpy.asarray(s.eval("table(n => n, [none, -1])")).tolist() == [None, -1]
    table = s.eval("table(Wythoff, 0..1, 0..2)")
    assert (len(table), table.shape, table[1, 2], table.tolist()) == (2, (2, 3), 0, [[0, 1, 2], [1, 2, 0]])


def test_an_error_has_its_status_and_line(s):
    with pytest.raises(sprague.Error, match="not defined") as caught:
        s.run("let a = 1\nprint b")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.status, copy.line, str(copy)) == (2, 2, str(caught.value))
    with pytest.raises(sprague.Error, match="one expression"):
        s.eval("let a = 1")


def test_eval_carries_out_a_save(s, tmp_path):
    s.eval('save(path, [(1, 2)], columns: ["a", "b"])', path=str(tmp_path / "a.csv"))
    assert (tmp_path / "a.csv").read_text() == "a,b\n1,2\n"
