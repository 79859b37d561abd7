"""R's model formulas, parsed by recursive descent.

Formula libraries hand the inside of log(…) to Python's parser, which misreads ^ and names such as `yield` or `a.b`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NoReturn, TypeVar

from regression_pca.errors import InputError
from regression_pca.models.regression.expressions import (
    ADJUST,
    BARE_NAME,
    FACTOR,
    FUNCTIONS,
    PRECEDENCE,
    Call,
    Expression,
    is_call,
    label,
    names,
    standalone,
    walk,
    write,
)
from regression_pca.wording import listing, quote

Term = tuple[Expression, ...]  # the product of its factors
Parsed = TypeVar("Parsed")

MOST_CHARACTERS = 100_000
MOST_NESTING = 20
MOST_OPERATIONS = 100
MOST_COLUMNS = 2_000

_TOKEN = re.compile(
    rf"\s*+(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>{BARE_NAME})"
    r"|`(?P<quoted>(?:[^`\\]|\\.)++)`|(?P<mark>\*\*|\S))"
)
_HINTS = dict.fromkeys("<>=", "It has no comparisons or named arguments; a name with such a sign needs backticks.") | {
    ",": "Each function takes one argument; for other bases there are log2 and log10.",
}
_SYNONYMS = {"**": "^", "−": "-", "×": "*", "C": FACTOR, "as.factor": FACTOR, "ln": "log"}


@dataclass(frozen=True)
class Formula:
    response: Expression
    terms: tuple[Term, ...]
    intercept: bool = True

    def __str__(self) -> str:
        right = " + ".join(map(write_term, self.terms)) or "1"
        return f"{write(self.response)} ~ {right}{'' if self.intercept else ' - 1'}"

    @property
    def factors(self) -> list[Expression]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def predictors(self) -> list[str]:
        """The columns on the right."""
        return names(*self.factors)


def write_term(term: Term) -> str:
    return ":".join(map(write, term))


def label_term(term: Term) -> str:
    return ":".join(map(label, term))


def parse(text: str, columns: Callable[[], Sequence[str]] = list) -> Formula:
    """`columns` gives what a dot stands for. Terms come sorted by degree, as in R."""
    parser = _Parser(text)
    if not any(token == ("mark", "~") for token in parser.tokens):
        raise InputError(f"The formula {quote(text)} has no ~.", "Write it like: response ~ a + b")
    response = parser.factor(parser.arithmetic())
    parser.expect("~")
    own = set(names(response))
    parser.others = lambda: [(name,) for name in columns() if name not in own]
    terms = parser.sum()
    parser.expect("")
    return Formula(response, tuple(sorted(terms, key=len)), parser.intercept)


def distinct_terms(terms: Iterable[Term]) -> list[Term]:
    found: dict[frozenset[Expression], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
        if len(found) > MOST_COLUMNS:
            raise InputError(f"The formula has more than {MOST_COLUMNS:,} terms.", "Use fewer terms or interactions.")
    return list(found.values())


def _products(left: list[Term], right: list[Term]) -> list[Term]:
    return distinct_terms(tuple(dict.fromkeys(a + b)) for a in left for b in right)


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"The formula is longer than {MOST_CHARACTERS:,} characters.", "A dot means all columns.")
        self.tokens = [(str(m.lastgroup), m[str(m.lastgroup)]) for m in _TOKEN.finditer(text.strip())] + [("mark", "")]
        self.at = self.depth = self.operations = 0
        self.intercept = True
        self.others: Callable[[], list[Term]] = list

    def accept(self, *marks: str) -> str | None:
        kind, text = self.tokens[self.at]
        if kind != "mark" or (mark := _SYNONYMS.get(text, text)) not in marks:
            return None
        self.at += bool(mark)
        return mark

    def expect(self, mark: str) -> None:
        if self.accept(mark) is None:
            self.fail(quote(mark) if mark else "an operator such as +")

    def fail(self, wanted: str) -> NoReturn:
        text = self.tokens[self.at][1]
        after = f" after {quote(self.tokens[self.at - 1][1])}" if self.at else ""
        raise InputError(
            f"The formula {f'has {quote(text)}' if text else 'ends'}{after}, where it needs {wanted}.",
            _HINTS.get(text, "Put a name that has spaces or punctuation in backticks, like `my column`."),
        )

    def nested(self, rule: Callable[[], Parsed]) -> Parsed:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise InputError(f"The formula is nested more than {MOST_NESTING} deep.", "Simplify it.")
        result = rule()
        self.depth -= 1
        return result

    # Between terms, operators work on sets of terms.

    def sum(self) -> list[Term]:
        terms: dict[frozenset[Expression], Term] = {}
        sign = self.accept("+", "-") or "+"
        while sign:
            if self.tokens[self.at] in (("number", "0"), ("number", "1")):
                self.intercept = (self.tokens[self.at][1] == "1") == (sign == "+")
                self.at += 1
            else:
                for term in self.product():
                    terms.setdefault(frozenset(term), term) if sign == "+" else terms.pop(frozenset(term), None)
            sign = self.accept("+", "-") or ""
        return distinct_terms(terms.values())

    def product(self) -> list[Term]:
        terms = self.interaction()
        while mark := self.accept("*", "/"):
            right = self.interaction()
            within = [tuple(factor for term in terms for factor in term)]
            terms = distinct_terms(
                terms + (right + _products(terms, right) if mark == "*" else _products(within, right))
            )
        return terms

    def interaction(self) -> list[Term]:
        terms = self.crossing()
        while self.accept(":"):
            terms = _products(terms, self.crossing())
        return terms

    def crossing(self) -> list[Term]:
        terms = base = self.group()
        if self.accept("^"):
            degree = self.atom()
            if len(base) == 1:
                power = f"I({write_term(base[0])}^{write(degree)})"
                raise InputError("Between terms, ^ makes interactions and not a power.", f"Write {power}.")
            if degree not in range(1, 10) or not isinstance(degree, float):
                raise InputError("Terms can be crossed only to a whole degree up to 9.", "Write it like (a + b + c)^2.")
            for _ in range(int(degree) - 1):
                terms = distinct_terms(terms + _products(terms, base))
        return terms

    def group(self) -> list[Term]:
        if self.accept("("):
            terms = self.nested(self.sum)
            self.expect(")")
            return terms
        if self.accept("."):
            return self.others()
        kind, text = self.tokens[self.at]
        self.operations = 0
        atom = self.atom()
        return [(self.factor(text if kind == "number" else atom),)]  # a bare 2019 can only be a column

    def factor(self, expression: Expression) -> Expression:
        if not names(expression):
            raise InputError(f"{quote(write(expression))} names no column.", "A name such as `2019` needs backticks.")
        if any(is_call(part, FACTOR) and part not in standalone(expression) for part in walk(expression)):
            raise InputError(f"{quote(write(expression))} does arithmetic on a category.", "Use factor() on its own.")
        return expression

    # Inside a function, operators are arithmetic.

    def arithmetic(self, least: int = 1) -> Expression:
        left = Call("negate", (self.operand(PRECEDENCE["negate"]),)) if self.accept("-") else self.atom()
        while mark := self.accept(*(mark for mark, precedence in PRECEDENCE.items() if precedence >= least)):
            left = Call(mark, (left, self.operand(PRECEDENCE[mark] + (mark != "^"))))
        return left

    def operand(self, least: int = 1) -> Expression:
        self.operations += 1
        if self.operations > MOST_OPERATIONS:
            raise InputError(f"A term has more than {MOST_OPERATIONS} operations.", "Compute it as a column.")
        return self.nested(lambda: self.arithmetic(least))

    def atom(self) -> Expression:
        if self.accept("("):
            inner = self.operand()
            self.expect(")")
            return inner
        kind, text = self.tokens[self.at]
        if kind == "mark":
            self.fail("a column's name")
        self.at += 1
        if kind == "number":
            return min(float(text), 1e308)
        if kind == "quoted":
            return re.sub(r"\\([`\\])", r"\1", text)
        return self.call(_SYNONYMS.get(text, text)) if self.accept("(") else text

    def call(self, function: str) -> Call:
        if function not in (*FUNCTIONS, FACTOR, ADJUST):
            known = f"It knows {listing([*FUNCTIONS, FACTOR, ADJUST], 12)}."
            hint = "Write the powers out: x + I(x^2) + I(x^3)." if function == "poly" else known
            raise InputError(f"A formula cannot use the function {quote(function)}.", hint)
        arguments = [self.operand()]
        while function == ADJUST and self.accept(","):
            arguments.append(self.factor(self.operand()))
        self.expect(")")
        if function == ADJUST and (len(arguments) < 2 or not names(arguments[0])):
            raise InputError("adjust() needs a column and what to adjust it for.", "Write it like adjust(x, a, b).")
        if function == FACTOR and not isinstance(arguments[0], str):
            raise InputError("factor() takes one column.", "Write it like factor(year).")
        return Call(function, (arguments[0], *dict.fromkeys(arguments[1:])))
