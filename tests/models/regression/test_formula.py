import pytest
from hypothesis import given
from hypothesis import strategies as st

from regression_pca.errors import InputError
from regression_pca.models.regression import editing
from regression_pca.models.regression.expressions import evaluate, invert, quoted
from regression_pca.models.regression.formula import parse


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("y~a*b", "y ~ a + b + a:b"),
        ("y ~ (a + b + c)^2 - a:b", "y ~ a + b + c + a:c + b:c"),
        ("y ~ a/b", "y ~ a + a:b"),
        ("y ~ b:a + a:b + a", "y ~ a + b:a"),
        ("y ~ 0 + a", "y ~ a - 1"),
        ("y ~ -1 + a", "y ~ a - 1"),
        ("y ~ . - b", "y ~ a + c"),
        ("y ~ 2019 + I(a**2)", "y ~ `2019` + I(a^2)"),
        ("log(yield) ~ log(IT.NET.ZS) + C(class)", "log(yield) ~ log(IT.NET.ZS) + factor(class)"),
        ("y ~ I((a + 1)*(b - c)/2)", "y ~ I((a + 1) * (b - c) / 2)"),
    ],
)
def test_formulas_expand_as_in_r(typed, meant):
    assert str(parse(typed, lambda: ["a", "b", "c", "y"])) == meant


@pytest.mark.parametrize(
    ("text", "value"), [("2*x^2", 18), ("-x^2", -9), ("2^x^2", 512), ("x^-1*3", 1), ("12/x/2", 2), ("1-x-2", -4)]
)
def test_arithmetic_has_the_usual_precedence(text, value):
    expression = parse(f"I({text}) ~ 1").response
    assert evaluate(expression, {"x": 3.0}, {}) == pytest.approx(value)
    assert parse(str(parse(f"I({text}) ~ 1"))).response == expression


@pytest.mark.parametrize("text", ["log(x)", "log1p(x)", "log10(x + 2)", "sqrt(x)", "1/x", "(5 - x)*2", "x^2", "2^x"])
def test_a_response_transform_is_undone(text):
    expression = parse(f"{text} ~ 1").response
    assert invert(expression, evaluate(expression, {"x": 3.0}, {})) == pytest.approx(3)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y ~ __import__('os').system('x')", "__import__"),
        ("y ~ x^2", r"I\(x\^2\)"),
        ("y ~ my column", "backticks"),
        ("y = x", "no ~"),
        ("y ~ log(x", "ends"),
        ("y ~ " + "(" * 500 + "x" + ")" * 500, "nested"),
        ("y ~ I(" + "+".join("x" * 500) + ")", "operations"),
        ("y ~ " + "*".join(f"x{at}" for at in range(40)), "2,000 terms"),
        ("y ~ " + "x+" * 60_000 + "x", "longer"),
    ],
    ids=range(9),
)
def test_refusals_name_the_cause(text, said):
    with pytest.raises(InputError, match=said):
        parse(text)


@given(st.text(min_size=1))
def test_any_name_survives_quoting(name):
    assert parse(f"y ~ log({quoted(name)})").predictors == [name]


@given(st.text("xy~+-*/:^()., `1I", max_size=14))
def test_any_text_is_parsed_stably_or_refused(text):
    try:
        formula = parse(f"y ~ {text}", lambda: ["x", "y"])
    except InputError:
        return
    assert parse(str(formula)) == formula


def test_a_new_form_reaches_into_interactions():
    formula = parse("y ~ x * g")
    logged = editing.with_factors(formula, ["x"], editing.FORMS["log"]("x"))
    assert str(logged) == "y ~ log(x) + g + log(x):g"
