"""Finds the docstrings of a module's objects, and the examples that were compiled from them."""

import sys
from typing import Any

from _testing.examples import Compiled, by_path, by_text

from pydmrtl.intrinsics import has_type, is_function, is_instance
from pydmrtl.modules import Module, module_names, module_variable
from pydmrtl.testing import own_member, own_member_names

from ._checking import OPTIONFLAGS_BY_NAME

TRACEBACK_HEADINGS = ("Traceback (most recent call last):", "Traceback (innermost last):")


class Example:
    __module__ = "doctest"

    def __init__(
        self, source: str, want: str, exc_msg: Any = None, lineno: int = 0, indent: int = 0, options: Any = None
    ) -> None:
        self.source = source if source.endswith("\n") else source + "\n"
        self.want = want if not want or want.endswith("\n") else want + "\n"
        self.exc_msg = exc_msg if exc_msg is None or exc_msg.endswith("\n") else exc_msg + "\n"
        self.lineno = lineno
        self.indent = indent
        self.options: dict[int, bool] = {} if options is None else options
        self._run: Any = None


def expected_exception(want: str) -> str | None:
    lines = want.split("\n")
    if lines[0].rstrip() in TRACEBACK_HEADINGS:
        for index in range(1, len(lines)):
            if lines[index][:1].isalnum() or lines[index][:1] == "_":
                return "\n".join(lines[index:])
    return None


def directives(source: str, name: str, line: int) -> dict[int, bool]:
    options = {}
    for text in source.split("\n"):
        before, mark, rest = text.partition("doctest:")
        if mark and before.rstrip().endswith("#") and "'" not in rest and '"' not in rest:
            for option in rest.replace(",", " ").split():
                if option[0] not in "+-" or option[1:] not in OPTIONFLAGS_BY_NAME:
                    raise ValueError(f"line {line + 1} of the doctest for {name} has an invalid option: {option!r}")
                options[OPTIONFLAGS_BY_NAME[option[1:]]] = option[0] == "+"
    return options


def examples_of(compiled: Compiled, name: str) -> list[Example]:
    if compiled.flaw is not None:
        line, complaint, text = compiled.flaw
        raise ValueError(f"line {line + 1} of the docstring for {name} {complaint}: {text!r}")
    examples: list[Example] = []
    for source, want, line, indent in compiled.examples:
        example = Example(source, want, expected_exception(want), line, indent, directives(source, name, line))
        example._run = compiled.functions[len(examples)]
        examples.append(example)
    return examples


class DocTest:
    __module__ = "doctest"

    def __init__(
        self, examples: list[Example], globs: Any, name: str, filename: Any, lineno: Any, docstring: Any
    ) -> None:
        self.examples = examples
        self.name = name
        self.filename = filename
        self.lineno = lineno
        self.docstring = docstring
        self._compiled: Any = None
        # The module's globals become a dict only if the program asks, since that merges their types.
        self._module: Any = None
        self._given: Any = None if globs is None else dict(globs)

    @property
    def globs(self) -> Any:
        inherited = {} if self._module is None else dict(self._module.__dict__)
        if self._module is not None or self._given is None:
            self._module, self._given = None, inherited | (self._given or {})
        return self._given

    @globs.setter
    def globs(self, value: Any) -> None:
        self._module, self._given = None, value

    def _add_globals(self, more: Any) -> None:
        if more is not None:
            if self._given is None:
                self._given = {}
            self._given.update(more)

    def _reset(self) -> None:
        if self._module is None and (self._given is None or "__name__" not in self._given):
            self._add_globals({"__name__": "__main__"})
        if self._compiled is not None:
            self._compiled.reset(self._module, self._given)

    def __lt__(self, other: DocTest) -> bool:
        return self.name < other.name

    def __repr__(self) -> str:
        count = len(self.examples)
        examples = "1 example" if count == 1 else f"{count or 'no'} examples"
        return f"<DocTest {self.name} from {self.filename}:{self.lineno} ({examples})>"


def text_test(text: str, globs: Any, name: str, filename: Any) -> DocTest:
    compiled = by_text.get(text)
    if compiled is None:
        prompts = [line.strip() for line in text.split("\n") if line.lstrip(" ").startswith(">>>")]
        # An example that has no code fails with the reason.
        return DocTest([Example(prompt[4:], "") for prompt in prompts], globs, name, filename, 0, text)
    test = DocTest(examples_of(compiled, name), globs, name, filename, compiled.line, text)
    test._compiled = compiled
    return test


def file_test(path: Any, name: str | None, globs: Any) -> DocTest:
    base = str(path).rpartition("/")[2]
    for known in [str(path)] + [known for known in by_path if known.rpartition("/")[2] == base]:
        if known in by_path:
            return text_test(by_path[known].text, globs, name or base, path)
    raise NotImplementedError(f"the examples of {path} were not compiled: the program must spell the file's name")


class DocTestParser:
    __module__ = "doctest"

    def get_doctest(self, string: str, globs: Any, name: str, filename: Any, lineno: Any) -> DocTest:
        test = text_test(string, globs, name, filename)
        test.lineno = lineno
        return test

    def get_examples(self, string: str, name: str = "<string>") -> list[Example]:
        return text_test(string, None, name, None).examples


def is_routine(value: Any) -> bool:
    if is_function(value):
        return True
    cls = type(value)
    if hasattr(cls, "__get__"):
        return not hasattr(cls, "__set__")
    return callable(value) and is_function(getattr(value, "__wrapped__", None))


class DocTestFinder:
    __module__ = "doctest"

    def __init__(
        self, verbose: bool = False, parser: Any = None, recurse: bool = True, exclude_empty: bool = True
    ) -> None:
        self._verbose = verbose
        self._recurse = recurse
        self._exclude_empty = exclude_empty

    def find(
        self, obj: Any, name: str | None = None, module: Any = None, globs: Any = None, extraglobs: Any = None
    ) -> list[DocTest]:
        name = name or getattr(obj, "__name__", None)
        if name is None:
            raise ValueError(f"DocTestFinder.find: name must be given when obj.__name__ doesn't exist: {type(obj)!r}")
        if module is None:
            module = obj if is_instance(obj, Module) else sys.modules.get(getattr(obj, "__module__", ""))
        search = Search(self, module or None)
        search.visit(obj, name)
        for test in search.tests:
            if globs is None:
                test._module = search.module
            test._add_globals(globs)
            test._add_globals(extraglobs)
        return search.tests


class Search:
    def __init__(self, finder: DocTestFinder, module: Any) -> None:
        self.finder = finder
        self.module = module
        self.seen: set[int] = set()
        self.tests: list[DocTest] = []

    def is_own(self, value: Any) -> bool:
        if self.module is None or is_instance(value, property):
            return True
        return bool(getattr(value, "__module__", None) == self.module.__name__)

    def add(self, text: Any, name: str) -> None:
        if not is_instance(text, str):
            text = ""
        if text or not self.finder._exclude_empty:
            place = len(self.tests)
            while place > 0 and name < self.tests[place - 1].name:
                place -= 1
            self.tests.insert(place, text_test(text, None, name, getattr(self.module, "__file__", None)))

    def visit(self, value: Any, name: str) -> None:
        if self.finder._verbose:
            print(f"Finding tests in {name}")
        if is_instance(value, str):
            return self.add(value, name)
        if id(value) in self.seen:
            return
        self.seen.add(id(value))
        self.add(getattr(value, "__doc__", None), name)
        if self.finder._recurse and is_instance(value, Module):
            for member in module_names(value):
                self.visit_member(module_variable(value, member), f"{name}.{member}")
            table = getattr(value, "__test__", None)
            if is_instance(table, dict):
                for key, entry in table.items():  # type: ignore[union-attr]
                    self.visit(entry, f"{name}.__test__.{key}")
        if self.finder._recurse and is_instance(value, type):
            for member in own_member_names(value):
                entry = own_member(value, member)
                if is_instance(entry, property):
                    self.visit(entry, f"{name}.{member}")
                elif has_type(entry, staticmethod) or has_type(entry, classmethod):
                    self.visit_member(entry.__func__, f"{name}.{member}")
                else:
                    self.visit_member(entry, f"{name}.{member}")

    def visit_member(self, value: Any, name: str) -> None:
        if (is_instance(value, type) or is_routine(value)) and self.is_own(value):
            self.visit(value, name)
