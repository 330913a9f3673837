"""The parts of `typing` that type-parameter syntax needs: variables, aliases and `Generic`."""

from typing import Any

from pydmrtl.attributes import get_attr_or_unbound
from pydmrtl.classes import class_entry
from pydmrtl.errors import type_error, value_error
from pydmrtl.generics import (
    GenericAlias,
    annotation_text,
    annotations_text,
    are_plain_hints,
    as_hints,
    checked_union,
    generic_alias,
    install_hint_check,
    is_type_variable,
    joins_union,
    substituted_hints,
    union_of,
    variables_in,
)
from pydmrtl.intrinsics import (
    UNBOUND,
    has_type,
    is_instance,
    is_subtype,
    type_of,
)

__name__ = "typing"


class Hint:
    """What can be a member of a union."""

    def __or__(self, other: Any) -> Any:
        return checked_union((self, other))

    def __ror__(self, other: Any) -> Any:
        return checked_union((other, self))


class ForwardRef(Hint):
    __module__ = "annotationlib"

    def __init__(self, arg: str, *, module: Any = None, owner: Any = None, is_class: bool = False) -> None:
        if not is_instance(arg, str):
            type_error(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__ = arg
        self.__forward_module__ = module
        self.__forward_is_class__ = is_class
        self.__owner__ = owner

    def evaluate(
        self, *, globals: Any = None, locals: Any = None, type_params: Any = None, owner: Any = None, format: Any = 1
    ) -> Any:
        import _annotations  # type: ignore[import-not-found]

        if format == _annotations.STRING:
            return self.__forward_arg__
        names = _annotations.Names(self.__owner__ if owner is None else owner, globals, locals, type_params)
        names.module = self.__forward_module__ or names.module
        if format == _annotations.FORWARDREF:
            return _annotations.evaluate_leniently(self.__forward_arg__, names)
        return _annotations.evaluate(self.__forward_arg__, names)

    def __eq__(self, other: Any) -> Any:
        return self.__forward_arg__ == other.__forward_arg__ if is_instance(other, ForwardRef) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.__forward_arg__)

    def __repr__(self) -> str:
        return f"ForwardRef({self.__forward_arg__!r})"


def as_hint(value: Any) -> Any:
    return type_of(None) if value is None else ForwardRef(value) if is_instance(value, str) else value


def checked_hint(value: Any, message: str) -> Any:
    if has_type(value, tuple):
        type_error(f"{message} Got {value!r}.")
    if has_type(value, _SpecialForm) and not value._stands_alone:
        type_error(f"Plain {value!r} is not valid as type argument")
    return as_hint(value)


install_hint_check(checked_hint)


class _SpecialForm(Hint):
    """`subscript(form, item)` gives `form[item]`."""

    def __init__(self, name: str, subscript: Any = None) -> None:
        self._name = self.__name__ = self.__qualname__ = name
        self._subscript = subscript
        self._stands_alone = subscript is None

    def __repr__(self) -> str:
        return "typing." + self._name

    def __getitem__(self, item: Any) -> Any:
        if self._subscript is None:
            type_error(f"{self!r} is not subscriptable")
        return self._subscript(self, item)

    def __mro_entries__(self, bases: Any) -> Any:
        type_error(f"Cannot subclass {self!r}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        type_error(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, instance: Any) -> bool:
        type_error(f"{self!r} cannot be used with isinstance()")

    def __subclasscheck__(self, subclass: Any) -> bool:
        type_error(f"{self!r} cannot be used with issubclass()")

    def __reduce__(self) -> str:
        return self._name


def of_one_type(form: Any, item: Any) -> Any:
    return _GenericAlias(form, (checked_hint(item, "typing." + form._name + " accepts only single type."),))


Unpack = _SpecialForm("Unpack", of_one_type)


class NoDefaultType:
    __module__ = "builtins"

    def __repr__(self) -> str:
        return "typing.NoDefault"


NoDefault = NoDefaultType()


class _Part:
    """A bound, constraints, default or aliased value, which syntax leaves uncomputed until it is needed."""

    def __init__(self, value: Any, compute: Any = None) -> None:
        self.value = value
        self.compute = compute

    def get(self) -> Any:
        if self.compute is not None:
            self.value = self.compute()
            self.compute = None
        return self.value


class _Variable(Hint):
    def __init__(
        self,
        name: str,
        *,
        bound: Any = None,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
        default: Any = NoDefault,
    ) -> None:
        if not is_instance(name, str):
            type_error(f"{type_of(self).__name__.lower()}() argument 'name' must be str, not {type_of(name).__name__}")
        if covariant and contravariant:
            value_error("Bivariant types are not supported.")
        if infer_variance and (covariant or contravariant):
            value_error("Variance cannot be specified with infer_variance.")
        self.__name__ = name
        self.__covariant__ = covariant
        self.__contravariant__ = contravariant
        self.__infer_variance__ = infer_variance
        self._bound = _Part(None if bound is None else checked_hint(bound, "Bound must be a type."))
        self._constraints = _Part(())
        self._default = _Part(default)

    @property
    def __bound__(self) -> Any:
        return self._bound.get()

    @property
    def __default__(self) -> Any:
        return self._default.get()

    def has_default(self) -> bool:
        return self._default.compute is not None or self._default.value is not NoDefault

    def __typing_defer__(self, part: str, compute: Any) -> None:
        held = self._bound if part == "bound" else self._default if part == "default" else self._constraints
        held.compute = compute

    def __typing_subst__(self, value: Any) -> Any:
        return checked_hint(value, "Parameters to generic types must be types.")

    def __typing_substitute_all__(self, alias: Any, item: Any) -> tuple[Any, ...]:
        variables = alias.__parameters__
        return _substitute(alias.__args__, variables, _assign(alias, variables, item))

    def __mro_entries__(self, bases: Any) -> Any:
        type_error(f"Cannot subclass an instance of {type_of(self).__name__}")

    def __repr__(self) -> str:
        if self.__infer_variance__:
            return self.__name__
        return ("+" if self.__covariant__ else "-" if self.__contravariant__ else "~") + self.__name__

    def __reduce__(self) -> str:
        return self.__name__


class TypeVar(_Variable):
    """A type variable."""

    def __init__(self, name: str, *constraints: Any, **options: Any) -> None:
        if len(constraints) == 1:
            type_error("A single constraint is not allowed")
        super().__init__(name, **options)
        if constraints and self._bound.value is not None:
            type_error("Constraints cannot be combined with bound=...")
        self._constraints.value = constraints

    @property
    def __constraints__(self) -> Any:
        return self._constraints.get()


class _ParamSpecPart:
    _suffix = ""

    def __init__(self, origin: Any) -> None:
        self.__origin__ = origin

    def __eq__(self, other: Any) -> Any:
        return self.__origin__ == other.__origin__ if type_of(other) is type_of(self) else NotImplemented

    def __repr__(self) -> str:
        return self.__origin__.__name__ + self._suffix


class ParamSpecArgs(_ParamSpecPart):
    _suffix = ".args"


class ParamSpecKwargs(_ParamSpecPart):
    _suffix = ".kwargs"


class ParamSpec(_Variable):
    """A variable that stands for a function's parameters."""

    @property
    def args(self) -> Any:
        return ParamSpecArgs(self)

    @property
    def kwargs(self) -> Any:
        return ParamSpecKwargs(self)

    def __typing_subst__(self, value: Any) -> Any:
        return tuple([as_hint(hint) for hint in value]) if has_type(value, list) or has_type(value, tuple) else value


class TypeVarTuple(_Variable):
    """A variable that stands for any number of types."""

    def __init__(self, name: str, *, default: Any = NoDefault) -> None:
        super().__init__(name, infer_variance=True, default=default)

    def __iter__(self) -> Any:
        return iter((Unpack[self],))

    def __typing_subst__(self, value: Any) -> Any:
        return tuple([as_hint(hint) for hint in value])


def _assign(alias: Any, variables: tuple[Any, ...], item: Any) -> list[Any]:
    """The value of each variable. That of a `TypeVarTuple` is a tuple."""
    values = list(as_hints(item))
    if len(variables) == 1 and has_type(variables[0], ParamSpec) and values:
        first = values[0]
        is_whole = first is ... or has_type(first, list) or has_type(first, tuple) or has_type(first, ParamSpec)
        if not is_whole and getattr(getattr(first, "__origin__", None), "_name", None) != "Concatenate":
            values = [values]
    given, required = len(values), len([variable for variable in variables if not variable.has_default()])
    for index, variable in enumerate(variables):
        if has_type(variable, TypeVarTuple) and given + 1 >= len(variables):
            stop = index + given + 1 - len(variables)
            values = values[:index] + [tuple(values[index:stop])] + values[stop:]
        elif index == len(values) and variable.has_default():
            values.append((variable.__default__,) if has_type(variable, TypeVarTuple) else variable.__default__)
    if len(values) != len(variables):
        amount = "many" if given > len(variables) else "few"
        expected = f"at least {required}" if amount == "few" else f"{len(variables)}"
        type_error(f"Too {amount} arguments for {alias!r}; actual {given}, expected {expected}")
    return [variable.__typing_subst__(values[index]) for index, variable in enumerate(variables)]


def _unpacked_variable(hint: Any) -> Any:
    is_unpack = has_type(hint, _GenericAlias) and hint._subscripted is Unpack
    return hint.__args__[0] if is_unpack and has_type(hint.__args__[0], TypeVarTuple) else None


def _substitute(hints: Any, variables: tuple[Any, ...], values: list[Any]) -> tuple[Any, ...]:
    result: list[Any] = []
    for hint in hints:
        if _unpacked_variable(hint) is not None:
            result.extend(values[variables.index(_unpacked_variable(hint))])
        elif is_type_variable(hint):
            result.append(values[variables.index(hint)])
        elif has_type(hint, list) or has_type(hint, tuple):
            result.append(type_of(hint)(_substitute(hint, variables, values)))
        else:
            inner = _written_out(variables_in((hint,)))
            result.append(hint[_substitute(inner, variables, values)] if inner else hint)
    return tuple(result)


def _written_out(variables: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([Unpack[variable] if has_type(variable, TypeVarTuple) else variable for variable in variables])


class _GenericAlias(Hint):
    """A subscripted class or special form."""

    def __init__(self, subscripted: Any, arguments: tuple[Any, ...]) -> None:
        self._subscripted = subscripted
        self.__args__ = arguments

    @property
    def __origin__(self) -> Any:
        subscripted = self._subscripted
        return subscripted if is_instance(subscripted, type) else getattr(subscripted, "__origin__", subscripted)

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        return variables_in(self.__args__)

    def __getitem__(self, item: Any) -> Any:
        return self.copy_with(substituted_hints(self, item))

    def copy_with(self, arguments: tuple[Any, ...]) -> Any:
        return type_of(self)(self._subscripted, arguments)

    def __getattr__(self, name: str) -> Any:
        if name[:2] == "__" and name != "__name__" and name != "__qualname__":
            raise AttributeError(name)
        return getattr(self._subscripted, name)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        instance = self._subscripted(*args, **kwargs)
        try:
            instance.__orig_class__ = self
        except Exception:
            pass
        return instance

    def __iter__(self) -> Any:
        return iter((Unpack[self],))

    def __mro_entries__(self, bases: Any) -> tuple[Any, ...]:
        subscripted = self._subscripted
        if not is_instance(subscripted, type):
            return subscripted.__mro_entries__(bases)
        if subscripted is Generic:
            # Naming `Generic` ahead of a base that derives from it would leave no consistent MRO.
            seen = False
            for base in bases:
                if is_instance(base, type) and base.__name__ == "Protocol" and is_subtype(base, Generic):
                    return ()
                if seen and is_instance(base, _GenericAlias):
                    return ()
                seen = seen or base is self
        return (subscripted,)

    def __instancecheck__(self, instance: Any) -> bool:
        return self.__subclasscheck__(type_of(instance))

    def __subclasscheck__(self, subclass: Any) -> bool:
        type_error("Subscripted generics cannot be used with class and instance checks")

    def __eq__(self, other: Any) -> Any:
        if type_of(other) is not type_of(self):
            return NotImplemented
        return self._subscripted is other._subscripted and self.__args__ == other.__args__

    def __hash__(self) -> int:
        return hash((self._subscripted, self.__args__))

    def __repr__(self) -> str:
        if _unpacked_variable(self) is not None:
            return f"*{self.__args__[0]!r}"
        shown = [list(hint) if has_type(hint, tuple) else hint for hint in self.__args__]
        return annotations_text(shown, annotation_text(self._subscripted) + "[", "]" if shown else "()]")


class Generic:
    """A base that makes a class subscriptable."""

    __slots__ = ()
    # The number of parameters if all are `TypeVar`s.
    __typing_arity__ = -1

    def __class_getitem__(cls: Any, item: Any) -> Any:
        if are_plain_hints(as_hints(item), cls.__typing_arity__, 0):
            return _GenericAlias(cls, as_hints(item))
        if _declares_variables(cls):
            hints = as_hints(item)
            for index, hint in enumerate(hints):
                if not is_type_variable(hint) and _unpacked_variable(hint) is None:
                    kinds = "type variables or parameter specification variables"
                    type_error(f"Parameters to {cls.__name__}[...] must all be {kinds}.")
                if hints.index(hint) < index:
                    type_error(f"Parameters to {cls.__name__}[...] must all be unique")
            return _GenericAlias(cls, hints)
        variables = cls.__parameters__
        if not variables:
            type_error(f"{cls!r} is not a generic class")
        return _GenericAlias(cls, _substitute(_written_out(variables), variables, _assign(cls, variables, item)))

    def __init_subclass__(cls: Any, /, *args: Any, **kwargs: Any) -> None:
        super().__init_subclass__(*args, **kwargs)
        written = class_entry(cls, "__orig_bases__")
        if Generic in (cls.__bases__ if written is UNBOUND else written) and not _declares_variables(cls):
            type_error("Cannot inherit from plain Generic")
        variables = () if written is UNBOUND else variables_in(written)
        for base in () if written is UNBOUND else written:
            if has_type(base, _GenericAlias) and _declares_variables(base._subscripted):
                unlisted = [str(variable) for variable in variables if variable not in base.__parameters__]
                if unlisted:
                    listed = annotations_text(base.__args__, base._subscripted.__name__ + "[", "]")
                    type_error(f"Some type variables ({', '.join(unlisted)}) are not listed in {listed}")
                variables = base.__parameters__
        cls.__parameters__ = variables
        is_plain = variables and not [variable for variable in variables if not has_type(variable, TypeVar)]
        cls.__typing_arity__ = len(variables) if is_plain else -1


def _declares_variables(cls: Any) -> bool:
    return cls is Generic or (is_instance(cls, type) and cls.__name__ == "Protocol" and cls.__module__ == "typing")


def generic_base(parameters: tuple[Any, ...]) -> Any:
    return _GenericAlias(Generic, _written_out(parameters))


class TypeAliasType:
    """What a `type` statement makes."""

    def __init__(self, name: str, value: Any, *, type_params: tuple[Any, ...] = ()) -> None:
        self.__name__ = name
        self.__type_params__ = type_params
        self._value = _Part(value)

    @property
    def __value__(self) -> Any:
        return self._value.get()

    @property
    def __parameters__(self) -> tuple[Any, ...]:
        return _written_out(self.__type_params__)

    def __repr__(self) -> str:
        return self.__name__

    def __getitem__(self, item: Any) -> Any:
        if not self.__type_params__:
            type_error("Only generic type aliases are subscriptable")
        return generic_alias(self, item)

    def __or__(self, other: Any) -> Any:
        return union_of((self, other)) if joins_union(other) or has_type(other, TypeAliasType) else NotImplemented

    def __ror__(self, other: Any) -> Any:
        return union_of((other, self)) if joins_union(other) else NotImplemented


def lazy_alias(name: str, compute: Any, parameters: tuple[Any, ...]) -> Any:
    alias = TypeAliasType(name, None, type_params=parameters)
    alias._value.compute = compute
    return alias


def origin_of(hint: Any) -> Any:
    if is_instance(hint, Hint) or is_instance(hint, GenericAlias) or is_instance(hint, _ParamSpecPart):
        origin = get_attr_or_unbound(hint, "__origin__")
        return None if origin is UNBOUND else origin
    return Generic if hint is Generic else None
