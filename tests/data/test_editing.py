import pytest

from linear_playground.core import DataError, prepare
from linear_playground.core.data.formulas import editing as edit
from tests.data.tables import mixed


@pytest.mark.parametrize(
    ("change", "before", "arguments", "after"),
    [
        (edit.add_term, "y~x*z", ["a"], "y~x*z + a"),
        (edit.add_term, "y~x*z", ["z:x"], "y~x*z"),
        (edit.add_term, "y ~ x*z - x:z", ["x:z"], "y ~ x*z"),
        (edit.add_term, "y ~ . - x", ["x"], "y ~ ."),
        (edit.remove_term, "y ~ I( x ^ 2 )+z  + a", ["I(x**2)"], "y ~ z  + a"),
        (edit.remove_term, "y ~ x*z", ["x:z"], "y ~ x*z - x:z"),
        (edit.remove_term, "y ~ .", ["x"], "y ~ . - x"),
        (edit.wrap, "y ~ x*a + I(x>2)", ["x", "log"], "y ~ log(x)*a + I(x>2)"),
        (edit.wrap, "y ~ log(x) + z", ["x", "sqrt"], "y ~ sqrt(x) + z"),
        (edit.wrap, "y ~ log(x) + x", ["x", None], "y ~ x"),
        (edit.wrap, "y ~ z", ["x", "log"], "y ~ z + log(x)"),
        (edit.wrap, "y ~ .", ["x", "log"], "y ~ . - x + log(x)"),
        (edit.wrap, "y ~ . - x + log(x)", ["x", "sqrt"], "y ~ . - x + sqrt(x)"),
        (edit.wrap, "y ~ .*b", ["x", "log"], "y ~ (. - x + log(x))*b"),
        (edit.wrap, "y ~ x*z - x", ["x", "log"], "y ~ log(x)*z - log(x)"),
        (edit.as_category, "y ~ k:x", ["k"], "y ~ C(k):x"),
        (edit.add_square, "y ~ x", ["x"], "y ~ x + I(x**2)"),
        (edit.add_square, "y ~ log(x)", ["x"], "y ~ log(x) + I(log(x)**2)"),
        (edit.add_ratio, "y ~ x", ["z", "k"], "y ~ x + I(z / k)"),
        (edit.add_date_part, "y ~ x", ["t", "hour"], "y ~ x + C(hour(t))"),
        (edit.add_interaction, "y ~ a", ["a", "C(k)"], "y ~ a + C(k) + a:C(k)"),
        (edit.add_interaction, "y ~ .", ["a", "x"], "y ~ . + a + x + a:x"),
        (edit.transform_target, "sqrt(y) ~x", ["log"], "log(y) ~x"),
        (edit.transform_target, "log(y / k) ~ x", [None], "I(y / k) ~ x"),
        (edit.set_target, "log(y) ~ x*z", ["z"], "z ~ x"),
        (edit.set_target, "y ~ z", ["z"], "z ~ ."),
        (edit.drop_column, "y ~ log(x) + x*a*b + z + I(z/x)", ["x"], "y ~ a + b + a:b + z"),
        (edit.drop_column, "y ~ . - x + log(x)", ["x"], "y ~ . - x"),
        (edit.drop_column, "y ~ .**2", ["t"], "y ~ (. - t)**2"),
    ],
)
def test_a_click_changes_only_its_part_of_the_text(change, before, arguments, after):
    assert change(before, *arguments) == after
    assert prepare(mixed(), formula=after).formula == after


def test_the_last_term_cannot_be_removed():
    with pytest.raises(DataError, match="without a term"):
        edit.remove_term("y ~ x", "x")


def test_the_formula_of_many_features_is_a_dot():
    pixels = [f"p{k}" for k in range(784)]
    assert edit.formula_of("my y", ["class", "a b", "in"]) == "`my y` ~ class + `a b` + `in`"
    assert edit.formula_of("y", [*pixels[1:], "id"], pixels) == "y ~ . - p0 + id"


def test_rows_left_out_gather_in_one_list():
    assert edit.leave_out(None, [7]) == "row() not in (7)"
    assert edit.leave_out("x<1 or z>0", [7]) == "(x<1 or z>0) and row() not in (7)"
    assert edit.leave_out("row() not in (7) and x<1", [3]) == "row() not in (3, 7) and x<1"
