"""Warnings and their filters."""

import sys
from typing import Any

from _callers import find_caller, is_main_file, module_of_file  # type: ignore[import-not-found]

from pydmrtl.errors import runtime_error, type_error, type_name, value_error
from pydmrtl.intrinsics import has_type, is_instance, is_subtype

__all__ = [
    "warn", "warn_explicit", "showwarning", "formatwarning", "filterwarnings", "simplefilter", "resetwarnings",
    "catch_warnings", "deprecated",
]  # fmt: skip

filters: list[tuple[str, Any, Any, Any, int]] = [
    ("default", None, DeprecationWarning, "__main__", 0),
    ("ignore", None, DeprecationWarning, None, 0),
    ("ignore", None, PendingDeprecationWarning, None, 0),
    ("ignore", None, ImportWarning, None, 0),
    ("ignore", None, ResourceWarning, None, 0),
]
defaultaction = "default"
onceregistry: dict[Any, Any] = {}

_ACTIONS = ("error", "ignore", "always", "all", "default", "module", "once")

_shown: list[tuple[str, str, Any, int]] = []
"""The file, text, category and line of what `warn` need not show again while the filters stay as they are."""
_filters_version = 1
_recorded: list[WarningMessage] | None = None


class WarningMessage:
    def __init__(
        self,
        message: Any,
        category: Any,
        filename: str,
        lineno: int,
        file: Any = None,
        line: Any = None,
        source: Any = None,
    ) -> None:
        self.message = message
        self.category = category
        self.filename = filename
        self.lineno = lineno
        self.file = file
        self.line = line
        self.source = source
        self._category_name = category.__name__ if category else None

    def __repr__(self) -> str:
        return f"<{type(self).__qualname__} {self}>"

    def __str__(self) -> str:
        place = f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}"
        return f"{{message : {self.message!r}, category : {self._category_name!r}, {place}}}"


def formatwarning(message: Any, category: Any, filename: str, lineno: int, line: Any = None) -> str:
    text = f"{filename}:{lineno}: {category.__name__}: {message}\n"
    return f"{text}  {line.strip()}\n" if line else text


def showwarning(message: Any, category: Any, filename: str, lineno: int, file: Any = None, line: Any = None) -> None:
    if _recorded is not None:
        _recorded.append(WarningMessage(message, category, filename, lineno, file, line))
        return
    if file is None:
        file = sys.stderr
    if file is not None:
        try:
            file.write(formatwarning(message, category, filename, lineno, line))
        except OSError:
            pass


_own_showwarning = showwarning
_own_formatwarning = formatwarning


def _filters_mutated() -> None:
    global _filters_version
    _filters_version += 1
    _shown.clear()


def _add_filter(entry: tuple[str, Any, Any, Any, int], append: Any) -> None:
    if entry[0] not in _ACTIONS:
        value_error(f"invalid action: {entry[0]!r}")
    if not is_instance(entry[4], int):
        type_error("lineno must be an int")
    if entry[4] < 0:
        value_error("lineno must be an int >= 0")
    if not append:
        if entry in filters:
            filters.remove(entry)
        filters.insert(0, entry)
    elif entry not in filters:
        filters.append(entry)
    _filters_mutated()


def filterwarnings(
    action: str, message: str = "", category: Any = Warning, module: str = "", lineno: int = 0, append: Any = False
) -> None:
    if not is_instance(message, str):
        type_error("message must be a string")
    if not is_instance(category, type) or not is_subtype(category, Warning):
        type_error("category must be a Warning subclass")
    if not is_instance(module, str):
        type_error("module must be a string")
    message_pattern = module_pattern = None
    if message != "":
        import re

        message_pattern = re.compile(message, re.IGNORECASE)
    if module != "":
        import re

        module_pattern = re.compile(module)
    _add_filter((action, message_pattern, category, module_pattern, lineno), append)


def simplefilter(action: str, category: Any = Warning, lineno: int = 0, append: Any = False) -> None:
    _add_filter((action, None, category, None, lineno), append)


def resetwarnings() -> None:
    filters.clear()
    _filters_mutated()


def _matches(pattern: Any, text: str) -> Any:
    if pattern is None:
        return True
    return pattern == text if has_type(pattern, str) else pattern.match(text)


def _is_in(pattern: Any, module: str | None, file: str) -> Any:
    """Finding the module of any file links the table of modules, which the default filters do not need."""
    if module is not None or pattern is None:
        return _matches(pattern, module or "")
    if has_type(pattern, str) and pattern == "__main__":
        return is_main_file(file)
    return _matches(pattern, module_of_file(file))


def _action_for(text: str, category: Any, module: str | None, file: str, lineno: int) -> str:
    for action, message, base, place, line in filters:
        if _matches(message, text) and issubclass(category, base) and _is_in(place, module, file):
            if line == 0 or line == lineno:
                return action
    return defaultaction


def _is_new(file: str, text: str, category: Any, lineno: int) -> bool:
    # Few warnings are ever shown, and a search links much less than a set of tuples would.
    for seen in _shown:
        if seen[3] == lineno and seen[2] is category and seen[1] == text and seen[0] == file:
            return False
    _shown.append((file, text, category, lineno))
    return True


def _show(message: Any, category: Any, filename: str, lineno: int, line: Any, source: Any) -> None:
    if showwarning is not _own_showwarning:
        if not callable(showwarning):
            type_error("warnings.showwarning() must be set to a function or method")
        showwarning(message, category, filename, lineno, None, None)
    elif _recorded is not None:
        _recorded.append(WarningMessage(message, category, filename, lineno, None, None, source))
    else:
        showwarning(message, category, filename, lineno, None, line if formatwarning is _own_formatwarning else None)


def warn(
    message: Any, category: Any = None, stacklevel: int = 1, source: Any = None, *, skip_file_prefixes: Any = ()
) -> None:
    if is_instance(message, Warning):
        category = type(message)
        text = str(message)
    else:
        if category is None:
            category = UserWarning
        if not is_instance(category, type) or not is_subtype(category, Warning):
            type_error(f"category must be a Warning subclass, not '{type_name(category)}'")
        text = str(message)
        message = category(message)
    if not is_instance(skip_file_prefixes, tuple):
        type_error(f"warn() argument 'skip_file_prefixes' must be tuple, not {type_name(skip_file_prefixes)}")
    if skip_file_prefixes and stacklevel < 2:
        stacklevel = 2
    filename, lineno, line = find_caller(stacklevel - 1, skip_file_prefixes)
    action = _action_for(text, category, None, filename, lineno)
    if action == "error":
        raise message
    if action == "ignore":
        return
    if action == "always" or action == "all" or _is_new(filename, text, category, lineno if action == "default" else 0):
        _show(message, category, filename, lineno, line, source)


def warn_explicit(
    message: Any,
    category: Any,
    filename: str,
    lineno: int,
    module: Any = None,
    registry: Any = None,
    module_globals: Any = None,
    source: Any = None,
) -> None:
    if module is None:
        module = filename.removesuffix(".py") if filename else "<unknown>"
    text = str(message)
    if is_instance(message, Warning):
        category = type(message)
    else:
        message = category(message)
    if registry is not None:
        if not is_instance(registry, dict):
            type_error("'registry' must be a dict or None")
        if registry.get("version") != _filters_version:
            registry.clear()
            registry["version"] = _filters_version
        if registry.get((text, category, lineno)):
            return
    action = _action_for(text, category, module, filename, lineno)
    if action == "error":
        raise message
    if action == "ignore":
        return
    if action != "always" and action != "all":
        if registry is not None:
            registry[text, category, lineno] = True
        elif action == "once":
            registry = onceregistry
        if action != "default" and registry is not None:
            if registry.get((text, category)) == _filters_version:
                return
            registry[text, category] = _filters_version
    _show(message, category, filename, lineno, None, source)


def _deprecated(name: str, message: str = "", *, remove: tuple[int, int]) -> None:
    """For CPython's own modules."""
    message = message or "{name!r} is deprecated and slated for removal in Python {remove}"
    text = message.replace("{name!r}", f"'{name}'").replace("{name}", name)
    warn(text.replace("{remove}", f"{remove[0]}.{remove[1]}"), DeprecationWarning, 1)


_DEPRECATED_MSG = "{name!r} is deprecated and slated for removal in Python {remove}"


class catch_warnings:
    """Restores the filters and `showwarning` when it ends."""

    def __init__(
        self,
        *,
        record: Any = False,
        module: Any = None,
        action: Any = None,
        category: Any = Warning,
        lineno: int = 0,
        append: Any = False,
    ) -> None:
        self._record = record
        self._entered = False
        self._filter = None if action is None else (action, category, lineno, append)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'record=True' if self._record else ''})"

    def __enter__(self) -> list[WarningMessage] | None:
        global filters, showwarning, _recorded
        if self._entered:
            runtime_error(f"Cannot enter {self!r} twice")
        self._entered = True
        self._filters = filters
        self._showwarning = showwarning
        self._recorded = _recorded
        filters = filters[:]
        _filters_mutated()
        if self._filter is not None:
            simplefilter(*self._filter)
        if not self._record:
            return None
        showwarning = _own_showwarning
        _recorded = []
        return _recorded

    def __exit__(self, *exc_info: Any) -> None:
        global filters, showwarning, _recorded
        if not self._entered:
            runtime_error(f"Cannot exit {self!r} without entering first")
        filters = self._filters
        showwarning = self._showwarning
        _recorded = self._recorded
        _filters_mutated()


class deprecated:
    """A decorator that makes the use of a function or class warn."""

    def __init__(self, message: str, /, *, category: Any = DeprecationWarning, stacklevel: int = 1) -> None:
        if not is_instance(message, str):
            type_error(f"Expected an object of type str for 'message', not '{type_name(message)}'")
        self.message = message
        self.category = category
        self.stacklevel = stacklevel

    def __call__(self, arg: Any, /) -> Any:
        if self.category is not None:
            if is_instance(arg, type):
                _deprecate_class(arg, self.message, self.category, self.stacklevel)
            elif callable(arg):
                arg.__deprecated__ = self.message
                arg = _deprecate_function(arg, self.message, self.category, self.stacklevel)
            else:
                rest = f"must be applied to a class or callable, not {arg!r}"
                type_error(f"@deprecated decorator with non-None category {rest}")
        arg.__deprecated__ = self.message
        return arg


# The wrappers below are library code, which has no frames: level 1 is already their caller.


def _deprecate_function(function: Any, message: str, category: Any, level: int) -> Any:
    from functools import wraps

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        warn(message, category, level)
        return function(*args, **kwargs)

    return wrapper


def _deprecate_class(target: Any, message: str, category: Any, level: int) -> None:
    original_new = target.__new__
    own_hook = target.__dict__.get("__init_subclass__")

    def __new__(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
        if cls is target:
            warn(message, category, level)
        if original_new is not object.__new__:
            return original_new(cls, *args, **kwargs)
        if cls.__init__ is object.__init__ and (args or kwargs):
            type_error(f"{cls.__name__}() takes no arguments")
        return original_new(cls)

    def __init_subclass__(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
        warn(message, category, level)
        if own_hook is None:
            return super(target, cls).__init_subclass__(*args, **kwargs)
        return own_hook.__func__(cls, *args, **kwargs)

    __new__.__deprecated__ = __init_subclass__.__deprecated__ = message  # type: ignore[attr-defined]
    target.__new__ = staticmethod(__new__)
    target.__init_subclass__ = classmethod(__init_subclass__)
