"""Makes a program from a seed, by filling the holes in the rules of `grammar.py`.

Each program draws its own kinds and weights (Groce et al., "Swarm Testing"). With every rule in every program,
nothing would keep one type, no loop would be free of calls, and the optimiser would have nothing to get wrong.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import accumulate
from random import Random

from . import grammar

# No analysis can know this value, so what is made from it is computed at run time.
PRELUDE = "import sys\nONE = int('1' * len(sys.argv))\n"

BLOCKS = ["block", "loop", "closure"]
NAMES = [*grammar.LEAVES, *grammar.WORDS, *BLOCKS, "int", "edge", "name", "function", "generator"]
HOLE = re.compile(rf"(\$\$|[$?!^])({'|'.join(NAMES)})\b(?:#(\w))?|#(\w)")
MAX_NESTING = 3


@dataclass(frozen=True)
class Scope:
    # Each name with its kind.
    variables: dict[str, str] = field(default_factory=dict)
    # What an inner function may declare `nonlocal`. `None` at the top level.
    own: list[str] | None = None
    in_loop: bool = False
    in_generator: bool = False
    nesting: int = 0

    def plus(self, variables: dict[str, str]) -> Scope:
        return replace(self, variables=self.variables | variables)


@cache
def needs(rule: str) -> frozenset[tuple[str, str]]:
    """The sigil and kind of each hole."""
    return frozenset((sigil, kind) for sigil, kind, _, _ in HOLE.findall(rule) if kind)


def indented(text: str) -> str:
    return "\n".join(" " + line for line in text.splitlines())


def guarded(text: str) -> str:
    return f"try:\n{indented(text)}\nexcept Exception as e:\n log_N.append(repr(e))"


class Generator:
    def __init__(self, seed: int, reflects: bool) -> None:
        self.reflects = reflects
        self.random = random = Random(seed)
        chosen = random.sample(grammar.KINDS, random.choice([0, 1, 1, 2, 2, 3, 4, 6]))
        self.kinds = ["int", "bool", *chosen]
        for kind, needed in [("link", "obj"), ("floats", "float"), ("anys", "any")]:
            if kind in self.kinds and needed not in self.kinds:
                self.kinds.append(needed)
        self.misuse = random.choice([0, 0, 0, 0.01, 0.04])
        self.is_opaque = random.random() < 0.8
        self.edges = [self.edge() for _ in range(4)]
        self.weights: dict[int, list[int]] = {}
        self.functions: list[str] = []
        self.generators: list[str] = []
        self.globals: dict[str, str] = {}
        self.count = 0

    def edge(self) -> int:
        number = (1 << self.random.choice(grammar.EDGE_BITS)) + self.random.choice([-2, -1, -1, 0, 0, 1])
        return number if self.random.random() < 0.7 else -number

    def new_name(self, kind: str) -> str:
        self.count += 1
        return f"{kind}{self.count}_N"

    def can_fill(self, sigil: str, kind: str, scope: Scope) -> bool:
        if kind in ("function", "generator"):
            return bool(self.functions if kind == "function" else self.generators)
        if sigil in ("?", "!"):
            return kind in scope.variables.values()
        return kind in self.kinds or kind not in grammar.KINDS

    def allows(self, rule: str, scope: Scope) -> bool:
        if "obj" not in self.kinds and ("$class" in rule or "Base_N" in rule):
            return False
        # CPython closes a dropped generator at once, which would run these.
        if scope.in_generator and re.search("finally|with |closing", rule):
            return False
        return all(self.can_fill(sigil, kind, scope) for sigil, kind in needs(rule))

    def weight(self, rule: str) -> int:
        # A rule for a kind is rarely possible, so it gets more weight when it is.
        is_special = any(kind in grammar.KINDS for _, kind in needs(rule))
        return self.random.choice([0, 0, 1, 1, 4]) * (3 if is_special else 1)

    def choose(self, rules: list[str], scope: Scope, always: int = 1) -> str | None:
        if id(rules) not in self.weights:
            weights = (self.weight(rule) + (5 if index < always else 0) for index, rule in enumerate(rules))
            self.weights[id(rules)] = list(accumulate(weights))
        drawn = self.random.choices(rules, cum_weights=self.weights[id(rules)], k=12)
        return next((rule for rule in drawn if rule and self.allows(rule, scope)), None)

    def variable(self, kind: str, scope: Scope) -> str:
        names = [name for name, found in scope.variables.items() if found == kind]
        # Later names are nearer: locals, then loop variables.
        return self.random.choices(names, range(1, len(names) + 1))[0]

    def place(self, kind: str, scope: Scope) -> str:
        rules = [rule for rule in grammar.PLACES.get(kind, []) if self.allows(rule, scope)]
        if rules and self.random.random() < 0.6:
            return self.fill(self.random.choice(rules), scope, 0)
        return self.variable(kind, scope)

    def leaf(self, kind: str, scope: Scope) -> str:
        if kind in scope.variables.values() and self.random.random() < 0.7:
            return self.variable(kind, scope)
        if kind == "int":
            return self.word("edge") if self.random.random() < 0.4 else f"({self.random.randint(-3, 9)})"
        return self.fill(self.random.choice(grammar.LEAVES[kind]), scope, 0)

    def expression(self, kind: str, scope: Scope, depth: int) -> str:
        if kind in grammar.PLAIN and self.random.random() < self.misuse:
            kind = self.random.choice(["float", *(other for other in self.kinds if other in grammar.PLAIN)])
        stops = depth <= 0 or self.random.random() < 0.2
        rule = None if stops else self.choose(grammar.EXPRESSIONS[kind], scope)
        return self.fill(rule, scope, depth - 1) if rule else self.leaf(kind, scope)

    def word(self, kind: str) -> str:
        if kind == "edge":
            return f"({self.random.choice(self.edges) if self.random.random() < 0.7 else self.edge()})"
        words = {"function": self.functions, "generator": self.generators}.get(kind) or grammar.WORDS[kind]
        return self.random.choice(words)

    def fill(self, rule: str, scope: Scope, depth: int) -> str:
        new = {label: (self.new_name(kind), kind) for sigil, kind, label, _ in HOLE.findall(rule) if sigil == "^"}
        chosen = {label: name for label, (name, _) in new.items()}
        inner = scope.plus(dict(new.values())) if new else scope

        def fill_hole(hole: re.Match[str]) -> str:
            sigil, kind, label, repeated = hole.groups()
            if repeated or sigil == "^":
                return chosen[repeated or label]
            if kind in BLOCKS:
                return self.nested(kind, inner).replace("\n", "\n" + " " * hole.start())
            if sigil == "?":
                text = self.variable(kind, scope)
            elif sigil == "!":
                text = self.place(kind, scope)
            elif kind in grammar.EXPRESSIONS:
                text = self.expression(kind, inner if sigil == "$$" else scope, depth)
            else:
                text = self.word(kind)
            chosen[label] = text
            return text

        return "\n".join(HOLE.sub(fill_hole, line) for line in rule.splitlines())

    def statement(self, scope: Scope) -> str:
        rule = None
        if scope.in_generator and self.random.random() < 0.3:
            rule = self.choose(grammar.IN_GENERATOR, scope)
        elif self.reflects and self.random.random() < 0.12:
            rule = self.choose(grammar.REFLECTIVE, scope)
        elif scope.in_loop and self.random.random() < 0.1:
            rule = self.random.choice(grammar.IN_LOOP)
        elif scope.own is not None and scope.nesting > 0 and self.random.random() < 0.03:
            rule = self.random.choice(grammar.IN_FUNCTION)
        elif scope.nesting < MAX_NESTING and self.random.random() < 0.6 / (1 + 2 * scope.nesting):
            rule = self.choose(grammar.COMPOUND, scope, grammar.COMPOUND.index(""))
        rule = rule or self.choose(grammar.SIMPLE, scope, grammar.SIMPLE.index("")) or grammar.SIMPLE[0]
        return self.fill(rule, scope, self.random.choice([1, 1, 2, 2, 3]))

    def statements(self, scope: Scope, most: int) -> list[str]:
        return [self.statement(scope) for _ in range(self.random.randint((most + 1) // 2, most))]

    def nested(self, kind: str, scope: Scope) -> str:
        scope = replace(scope, nesting=scope.nesting + 1, in_loop=scope.in_loop or kind == "loop")
        if kind != "closure":
            return "\n".join(self.statements(scope, 3 if kind == "loop" else 2))
        inner = replace(scope, own=scope.own or [], in_loop=False, in_generator=False)
        body = "\n".join([*self.statements(inner, 2), self.fill("return $int", inner, 2)])
        return self.declarations(body, scope.own or []) + body

    def declarations(self, body: str, outer: list[str]) -> str:
        words = set(re.findall(r"\w+", body))
        groups = [("global", [*self.globals, *self.functions]), ("nonlocal", outer)]
        return "".join(f"{keyword} {name}\n" for keyword, names in groups for name in names if name in words)

    def define(self, kinds: list[str], scope: Scope) -> tuple[list[str], Scope]:
        """A new variable of each kind. Later ones are often other names for earlier ones."""
        lines = []
        for kind in kinds:
            name, value = self.new_name(kind), self.leaf(kind, scope)
            if self.is_opaque and scope.own is None and kind in ("int", "float", "str") and self.random.random() < 0.5:
                value += " * ONE"
            lines.append(f"{name} = {value}")
            scope = scope.plus({name: kind})
        return lines, scope

    def observe(self, variables: dict[str, str], share: float) -> list[str]:
        """Logs some of the variables. The others need not escape, or even be computed."""
        shown = [name for name, kind in variables.items() if kind != "fn" and self.random.random() < share]
        return [f"log_N.append(f'{' '.join(f'{{{name}!r}}' for name in shown)}')"] if shown else []

    def function(self, head: str, given: dict[str, str], result: str, size: int, *, yields: bool = False) -> str:
        is_main = head.startswith("main")
        kinds = ["int", *self.kinds, *self.kinds[2:]] if is_main else self.random.sample(self.kinds, 1)
        lines, scope = self.define(kinds, Scope(self.globals | given, own=[], in_generator=yields))
        own = {name: kind for name, kind in scope.variables.items() if name not in self.globals}
        scope = replace(scope, own=list(own))
        for statement in self.statements(scope, size):
            lines.append(guarded(statement) if self.random.random() < (0.6 if is_main else 0.1) else statement)
        lines += self.observe(own, 0.85) if is_main else []
        body = "\n".join([*lines, self.fill(f"{'yield' if yields else 'return'} {result}", scope, 2)])
        return f"def {head}:\n{indented(self.declarations(body, []) + body)}"

    def classes(self) -> list[str]:
        methods = [" scale = 3" if self.random.random() < 0.5 else " pass"]
        for head in self.random.sample(list(grammar.OVERRIDES), self.random.randint(0, 2)):
            given = {"self": "obj"} | ({"k": "int"} if "k)" in head else {})
            methods.append(indented(self.function(head, given, grammar.OVERRIDES[head], 1)))
        return [self.fill(grammar.BASE_CLASS, Scope(), 0), "class Sub_N(Base_N):", *methods]

    def argument(self) -> str:
        return self.leaf("int", Scope()) + (" * ONE" if self.is_opaque else "")

    def program(self) -> str:
        random = self.random
        is_script = random.random() < 0.2
        kinds = ["int", *self.kinds, *self.kinds] if is_script else ["int", *random.sample(self.kinds, 2)]
        state, top = self.define(kinds + [kind for kind in self.kinds[2:] if random.random() < 0.4], Scope())
        self.globals = top.variables
        state.insert(0, "log_N = []")
        definitions = self.classes() if "obj" in self.kinds else []
        for _ in range(random.choice([0, 1, 1, 2])):
            name = self.new_name("function")
            definitions.append(self.function(f"{name}(a, b=2)", {"a": "int", "b": "int"}, "$int", 2))
            self.functions.append(name)
        if random.random() < 0.3:
            name = self.new_name("generator")
            definitions.append(self.function(f"{name}(a)", {"a": "int"}, "$int", 3, yields=True))
            self.generators.append(name)
        if is_script:
            run = [guarded(line) if random.random() < 0.5 else line for line in self.statements(top, 8)]
        else:
            definitions.append(self.function("main_N(a, b)", {"a": "int", "b": "int"}, "$int", 6))
            calls = [f"log_N.append(repr(main_N({self.argument()}, {self.argument()})))" for _ in range(3)]
            run = [guarded(call) for call in calls]
        lines = [*state, *run, *map(guarded, self.observe(self.globals, 0.9))]
        if not self.is_opaque and random.random() < 0.7:
            # A statement is evaluated at build time only if it changes nothing older than itself.
            lines = ["if True:", *map(indented, lines)]
        text = "\n".join([*definitions, *lines, r"print('\n'.join(log_N))"]) + "\n"
        return "".join(helper for name, helper in grammar.HELPERS.items() if name in text) + text


def generate(seed: int, reflects: bool) -> str:
    """A program to follow `PRELUDE`, whose global names are its own. It may still fail `oracle.expect`."""
    text = re.sub(r"_N\b", f"_{seed}", Generator(seed, reflects).program())
    return re.sub(r"(?m)^ +", lambda spaces: spaces[0] * 4, text)
