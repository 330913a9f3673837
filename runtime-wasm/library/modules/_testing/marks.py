"""`pytest.mark` and `pytest.param`."""

from typing import Any

from pydmrtl.intrinsics import has_type, is_instance
from pydmrtl.testing import own_member


class Mark:
    def __init__(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.name = name
        self.args = args
        self.kwargs = kwargs

    def __repr__(self) -> str:
        return f"Mark(name={self.name!r}, args={self.args!r}, kwargs={self.kwargs!r})"


class MarkDecorator:
    def __init__(self, mark: Mark) -> None:
        self.mark = mark

    @property
    def name(self) -> str:
        return self.mark.name

    @property
    def args(self) -> tuple[Any, ...]:
        return self.mark.args

    @property
    def kwargs(self) -> dict[str, Any]:
        return self.mark.kwargs

    def with_args(self, /, *args: Any, **kwargs: Any) -> MarkDecorator:
        mark = self.mark
        if mark.args or mark.kwargs:
            return MarkDecorator(Mark(mark.name, mark.args + args, mark.kwargs | kwargs))
        return MarkDecorator(Mark(mark.name, args, kwargs))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 1 and not kwargs:
            target = args[0]
            holder = target.__func__ if has_type(target, staticmethod) or has_type(target, classmethod) else target
            if callable(holder) and getattr(holder, "__name__", "<lambda>") != "<lambda>":
                holder.pytestmark = own_marks(holder) + [self.mark]
                return target
        return self.with_args(*args, **kwargs)


class MarkGenerator:
    def __getattr__(self, name: str) -> MarkDecorator:
        if name[0] == "_":
            raise AttributeError("Marker name must NOT start with underscore")
        return MarkDecorator(Mark(name, (), {}))


def as_mark(value: Any) -> Mark:
    if is_instance(value, MarkDecorator):
        return value.mark  # type: ignore[no-any-return]
    if is_instance(value, Mark):
        return value  # type: ignore[no-any-return]
    raise TypeError(f"got a {type(value).__name__} instead of Mark")


def as_marks(value: Any) -> list[Mark]:
    if value is None:
        return []
    if is_instance(value, list) or is_instance(value, tuple):
        return [as_mark(item) for item in value]
    return [as_mark(value)]


def own_marks(holder: Any) -> list[Mark]:
    """Those of a function or module, or those that a class does not inherit."""
    if is_instance(holder, type):
        return as_marks(own_member(holder, "pytestmark"))
    return as_marks(getattr(holder, "pytestmark", None))


class ParameterSet:
    def __init__(self, values: Any, marks: list[Mark], id: str | None) -> None:
        self.values = values
        self.marks = marks
        self.id = id


def param(*values: Any, marks: Any = None, id: str | None = None) -> ParameterSet:
    if id is not None and not is_instance(id, str):
        raise TypeError(f"Expected id to be a string, got {type(id)}")
    return ParameterSet(values, as_marks(marks), id)
