"""Exception groups, and what `except*` compiles to."""

from typing import Any

from .attributes import get_attr_or_unbound, own_attr
from .calls import has_special
from .errors import type_error, type_error_about, type_name, value_error
from .exceptions import Exception_
from .generics import generic_alias
from .intrinsics import UNBOUND, has_type, is_instance, is_subtype, object_new, type_of
from .main import CAUSE_LINK, CONTEXT_LINK, STDERR
from .markers import Small, builtin, getter
from .primitives.system import stream_write, trace_format
from .raising import BaseException_, exception_matches, new_exception, reraise
from .sequences import require_subclass
from .tuples import to_tuple

# A traceback shows this many exceptions of a group, and this many levels of groups.
GROUP_WIDTH = 15
GROUP_DEPTH = 10


@builtin("BaseExceptionGroup")
class BaseExceptionGroup_(BaseException_):
    _group_message: Any
    _group_members: tuple[Any, ...]

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        require_subclass(cls, BaseExceptionGroup_)
        if len(args) != 2:
            type_error(f"BaseExceptionGroup.__new__() takes exactly 2 arguments ({len(args)} given)")
        message, given = args
        if not is_instance(message, str):
            kind = "None" if message is None else type_name(message)
            type_error_about("BaseExceptionGroup.__new__() argument 1 must be str, not ", kind, "")
        if is_instance(given, dict) or not has_special(given, "__getitem__"):
            type_error("second argument (exceptions) must be a sequence")
        members = to_tuple(given)
        group: Any = new_exception(class_for_members(cls, members), args)
        group._group_message = message
        group._group_members = members
        return group

    def __str__(self) -> str:
        count = len(self._group_members)
        return f"{self._group_message} ({count} sub-exception{'s' if count > 1 else ''})"

    @classmethod
    def __class_getitem__(cls, item: Any, /) -> Any:
        return generic_alias(cls, item)

    @getter
    def message(self) -> Any:
        return self._group_message

    @getter
    def exceptions(self) -> tuple[Any, ...]:
        return self._group_members

    def derive(self, exceptions: Any, /) -> Any:
        make: Any = BaseExceptionGroup_
        return make(self._group_message, exceptions)

    def split(self, condition: Any, /) -> tuple[Any, Any]:
        return split_group(self, group_test(condition), True)

    def subgroup(self, condition: Any, /) -> Any:
        return split_group(self, group_test(condition), False)[0]

    def _report(self) -> None:
        report_member(self, 0, [])


@builtin("ExceptionGroup")
class ExceptionGroup_(BaseExceptionGroup_, Exception_):
    pass


def class_for_members(cls: Any, members: tuple[Any, ...]) -> Any:
    if not members:
        value_error("second argument (exceptions) must be a non-empty sequence")
    ordinary = True
    for index, member in enumerate(members):
        if not is_instance(member, BaseException):
            value_error(f"Item {index} of second argument (exceptions) is not an exception")
        ordinary = ordinary and is_instance(member, Exception)
    if ordinary:
        return ExceptionGroup_ if cls is BaseExceptionGroup_ else cls
    if cls is ExceptionGroup_:
        type_error("Cannot nest BaseExceptions in an ExceptionGroup")
    if is_subtype(cls, Exception):
        type_error_about("Cannot nest BaseExceptions in '", cls._class_name, "'")
    return cls


def is_exception_class(value: Any) -> bool:
    return is_instance(value, type) and is_subtype(value, BaseException)


def group_test(condition: Any) -> Any:
    """The predicate that a condition of `split` stands for."""
    if callable(condition) and not is_instance(condition, type):
        return condition
    for cls in condition if has_type(condition, tuple) else (condition,):
        if not is_exception_class(cls):
            type_error("expected an exception type, a tuple of exception types, or a callable (other than a class)")
    return lambda exception: exception_matches(exception, condition)


def split_group(exception: Any, test: Any, keeps_rest: bool) -> tuple[Any, Any]:
    if test(exception):
        return exception, None
    if not is_instance(exception, BaseExceptionGroup_):
        return None, exception if keeps_rest else None
    matching, others = [], []
    for member in exception._group_members:
        match, rest = split_group(member, test, keeps_rest)
        if match is not None:
            matching.append(match)
        if rest is not None:
            others.append(rest)
    return derived_group(exception, matching), derived_group(exception, others)


def derived_group(group: Any, members: list[Any]) -> Any:
    if not members:
        return None
    made = group.derive(members)
    if not is_instance(made, BaseExceptionGroup_):
        type_error("derive must return an instance of BaseExceptionGroup")
    made._trace = group._trace
    made._context = group._context
    made._cause = group._cause
    made._suppress_context = True
    notes = get_attr_or_unbound(group, "__notes__")
    if notes is not UNBOUND and has_special(notes, "__getitem__"):
        made.__notes__ = list(notes)
    return made


@builtin("except_star", public=False, final=True)
class StarState:
    """How far the clauses of one `try` have got with an exception."""

    _star_original: Any
    _star_rest: Any
    _star_raised: list[Any]


def star_begin(exception: Any) -> Any:
    return object_new(StarState, exception, exception, [])


def star_match(state: Any, expected: Any) -> Any:
    """Takes out the part that a clause handles. Gives `UNBOUND` if there is none."""
    for cls in expected if has_type(expected, tuple) else (expected,):
        if not is_exception_class(cls):
            type_error("catching classes that do not inherit from BaseException is not allowed")
        if is_subtype(cls, BaseExceptionGroup_):
            type_error("catching ExceptionGroup with except* is not allowed. Use except instead.")
    rest = state._star_rest
    if rest is None:
        return UNBOUND
    if exception_matches(rest, expected):
        state._star_rest = None
        if is_instance(rest, BaseExceptionGroup_):
            return rest
        wrapper: Any = BaseExceptionGroup("", (rest,))
        wrapper._trace = rest._trace[-4:]
        return wrapper
    if not is_instance(rest, BaseExceptionGroup_):
        return UNBOUND
    match, rest = rest.split(expected)
    if match is None:
        return UNBOUND
    state._star_rest = rest
    return match


def star_raised(state: Any, exception: Any) -> None:
    state._star_raised.append(exception)


def star_finish(state: Any) -> None:
    """Raises what the clauses raised or left. Parts of the original group keep their places in it."""
    original, raised = state._star_original, state._star_raised
    if state._star_rest is not None:
        raised.append(state._star_rest)
    if raised and not is_instance(original, BaseExceptionGroup_):
        reraise(raised[0])
    fresh: list[Any] = []
    kept: list[Any] = []
    for exception in raised:
        has_links = exception._cause is original._cause and exception._context is original._context
        if has_links and exception._trace == original._trace:
            collect_leaves(exception, kept)
        else:
            fresh.append(exception)
    if kept:
        part = split_group(original, lambda exception: holds_exception(kept, exception), False)[0]
        if part is not None:
            fresh.append(part)
    if fresh:
        reraise(fresh[0] if len(fresh) == 1 else BaseExceptionGroup("", fresh))


def collect_leaves(exception: Any, leaves: list[Any]) -> None:
    if is_instance(exception, BaseExceptionGroup_):
        for member in exception._group_members:
            collect_leaves(member, leaves)
    else:
        leaves.append(exception)


def holds_exception(exceptions: list[Any], wanted: Any) -> bool:
    return any(exception is wanted for exception in exceptions)


def report_lines(text: str, depth: Small, margin: str = "| ") -> None:
    prefix = "  " * depth + margin if depth else ""
    for line in text.removesuffix("\n").split("\n"):
        stream_write(STDERR, f"{prefix}{line}\n")


def report_chain(exception: Any, depth: Small, seen: list[Any]) -> bool:
    """Reports an exception within a group, after those that led to it. Says whether it closed a box."""
    seen.append(exception)
    earlier = exception._cause
    link = CAUSE_LINK
    if earlier is None and not exception._suppress_context:
        earlier = exception._context
        link = CONTEXT_LINK
    if earlier is not None and not holds_exception(seen, earlier):
        report_chain(earlier, depth, seen)
        report_lines(link, depth)
    return report_member(exception, depth, seen)


def report_member(exception: Any, depth: Small, seen: list[Any]) -> bool:
    is_group = is_instance(exception, BaseExceptionGroup_)
    if is_group and depth > GROUP_DEPTH:
        report_lines(f"... (max_group_depth is {GROUP_DEPTH})", depth)
        return False
    margin = "| " if depth else "+ "
    if is_group and not depth:
        seen.append(exception)
        depth = 1
    if exception._trace:
        report_lines(f"{'Exception Group ' if is_group else ''}Traceback (most recent call last):", depth, margin)
        report_lines(trace_format(exception._trace), depth)
    report_lines(exception_summary(exception), depth)
    notes = own_attr(exception, "__notes__")
    if notes is not UNBOUND:
        for note in notes:
            report_lines(f"{note}\n", depth)
    if not is_group:
        return False
    members, is_closed = exception._group_members, False
    for index, member in enumerate(members[: GROUP_WIDTH + 1]):
        title = index + 1 if index < GROUP_WIDTH else "..."
        report_lines(f"+---------------- {title} ----------------", depth, "  " if index else "+-")
        if index < GROUP_WIDTH:
            is_closed = report_chain(member, depth + 1, seen)
        else:
            more, is_closed = len(members) - GROUP_WIDTH, False
            report_lines(f"and {more} more exception{'s' if more > 1 else ''}", depth + 1)
    if not is_closed:
        report_lines("+------------------------------------", depth + 1, "")
    return True


def exception_summary(exception: Any) -> str:
    cls = type_of(exception)
    module, message = cls._class_module, str(exception)
    is_qualified = has_type(module, str) and module != "builtins" and module != "__main__"
    return f"{f'{module}.' if is_qualified else ''}{cls._class_qualname}{': ' if message else ''}{message}\n"
