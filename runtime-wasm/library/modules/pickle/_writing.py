"""Writing pickles, with the choices of CPython's C version."""

# The checker knows only the public names of CPython's own modules.
# mypy: disable-error-code="attr-defined, arg-type"

import copyreg
import types
from typing import Any, NoReturn

from pydmrtl.copying import recreate, recreate_with_keywords
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import has_type, is_function, is_instance
from pydmrtl.ints import to_index
from pydmrtl.primitives.data import buffer_reverse, item_set_float
from pydmrtl.primitives.numbers import int_pack
from pydmrtl.primitives.text import buffer_new, buffer_read, latin1_as_bytes

from . import _format as op
from ._format import PicklingError, find_global

_BATCH = 1000
_FRAME = 64 * 1024


def _fail(message: str) -> NoReturn:
    raise PicklingError(message)


def _line(text: str) -> bytes:
    return text.encode() + b"\n"


def _escaped(letter: str) -> str:
    point = ord(letter)
    if point > 0xFFFF:
        return f"\\U{point:08x}"
    return f"\\u{point:04x}" if point > 0xFF or letter in "\\\0\n\r\x1a" else letter


def _protocol_number(protocol: Any) -> int:
    number = op.DEFAULT_PROTOCOL if protocol is None else to_index(protocol)
    if number > op.HIGHEST_PROTOCOL:
        value_error(f"pickle protocol must be <= {op.HIGHEST_PROTOCOL}")
    return op.HIGHEST_PROTOCOL if number < 0 else number


class _Writer:
    def __init__(self, protocol: Any, fix_imports: Any, owner: Any) -> None:
        self.protocol = _protocol_number(protocol)
        self.uses_old_names = bool(fix_imports) and self.protocol < 3
        self.owner = owner
        self.done: list[bytes] = []
        self.frame = bytearray()
        # Strings have no identity here, so equal ones are shared, as CPython's constants are.
        self.places: dict[Any, int] = {}
        self.kept: list[Any] = []

    def pickled(self, value: Any) -> bytes:
        self.done = [op.PROTO + bytes([self.protocol])] if self.protocol >= 2 else []
        self.frame.clear()
        self.save(value)
        self.frame += op.STOP
        self.end_frame()
        return b"".join(self.done)

    def end_frame(self) -> None:
        if self.protocol >= 4 and len(self.frame) >= 4:
            self.done.append(op.FRAME + int_pack(len(self.frame), 8, True))
        self.done.append(bytes(self.frame))
        self.frame.clear()

    def write_counted(self, short: bytes, long: bytes, data: bytes, width: int = 4) -> None:
        is_short = short and len(data) < 256
        header = short + bytes([len(data)]) if is_short else long + int_pack(len(data), width, True)
        if len(data) >= _FRAME:
            self.end_frame()
            self.done += [header, data]
        else:
            self.frame += header + data

    def write_place(self, place: int, text: bytes, short: bytes, long: bytes) -> None:
        if self.protocol == 0:
            self.frame += text + _line(str(place))
        else:
            self.frame += short + bytes([place]) if place < 256 else long + int_pack(place, 4, True)

    def key_of(self, value: Any) -> Any:
        return value if has_type(value, str) else (value,) if has_type(value, bytes) else id(value)

    def remember(self, value: Any) -> None:
        place = self.places[self.key_of(value)] = len(self.kept)
        self.kept.append(value)
        if self.protocol >= 4:
            self.frame += op.MEMOIZE
        else:
            self.write_place(place, op.PUT, op.BINPUT, op.LONG_BINPUT)

    def recall(self, value: Any, discard: bytes = b"") -> bool:
        """Refers to a value that is already written, after dropping what was built for it since."""
        place = self.places.get(self.key_of(value), -1)
        if place >= 0:
            self.frame += discard
            self.write_place(place, op.GET, op.BINGET, op.LONG_BINGET)
        return place >= 0

    def save(self, value: Any) -> None:
        if len(self.frame) >= _FRAME:
            self.end_frame()
        name = None if self.owner is None else self.owner.persistent_id(value)
        if name is None:
            self.save_itself(value)
        elif self.protocol == 0:
            self.frame += op.PERSID + _line(str(name))
        else:
            self.save_itself(name)
            self.frame += op.BINPERSID

    def save_itself(self, value: Any) -> None:
        if value is None:
            self.frame += op.NONE
        elif has_type(value, bool):
            self.frame += (
                (op.NEWTRUE if value else op.NEWFALSE) if self.protocol >= 2 else op.TRUE if value else op.FALSE
            )
        elif has_type(value, int):
            self.save_int(value)
        elif has_type(value, float):
            self.save_float(value)
        elif self.recall(value):
            return
        elif has_type(value, str):
            self.save_str(value)
        elif has_type(value, bytes):
            self.save_bytes(value)
        elif has_type(value, tuple):
            self.save_tuple(value)
        elif has_type(value, list):
            self.frame += op.EMPTY_LIST if self.protocol else op.MARK + op.LIST
            self.remember(value)
            self.save_items(value, 1, op.APPEND, op.APPENDS, len(value) == 1)
        elif has_type(value, dict):
            self.frame += op.EMPTY_DICT if self.protocol else op.MARK + op.DICT
            self.remember(value)
            self.save_pairs(value.items(), len(value) == 1)
            self.end_batches(len(value), op.SETITEMS)
        elif has_type(value, set) and self.protocol >= 4:
            self.frame += op.EMPTY_SET
            self.remember(value)
            self.save_items(list(value), 1, b"", op.ADDITEMS, False)
            self.end_batches(len(value), op.ADDITEMS)
        elif has_type(value, frozenset) and self.protocol >= 4:
            self.save_whole(value, op.FROZENSET)
        elif has_type(value, bytearray) and self.protocol >= 5:
            self.write_counted(b"", op.BYTEARRAY8, bytes(value), 8)
            self.remember(value)
        else:
            self.save_object(value)

    def save_int(self, value: int) -> None:
        is_narrow = -(1 << 31) <= value < 1 << 31
        if self.protocol and 0 <= value <= 0xFFFF:
            self.frame += op.BININT1 + bytes([value]) if value < 256 else op.BININT2 + int_pack(value, 2, True)
        elif is_narrow:
            self.frame += op.BININT + int_pack(value, 4, True) if self.protocol else op.INT + _line(str(value))
        elif self.protocol >= 2:
            size = (~value if value < 0 else value).bit_length() // 8 + 1
            self.write_counted(op.LONG1, op.LONG4, int_pack(value, size, True))
        else:
            self.frame += op.LONG + _line(f"{value}L")

    def save_float(self, value: float) -> None:
        if self.protocol == 0:
            self.frame += op.FLOAT + _line(repr(value))
            return
        store = buffer_new(8)
        item_set_float(store, 0, 8, value)
        buffer_reverse(store, 0, 8)
        self.frame += op.BINFLOAT + buffer_read(store, 0, 8)

    def save_str(self, value: str) -> None:
        if self.protocol == 0:
            self.frame += op.UNICODE + latin1_as_bytes("".join([_escaped(letter) for letter in value])) + b"\n"
        else:
            short = op.SHORT_BINUNICODE if self.protocol >= 4 else b""
            self.write_counted(short, op.BINUNICODE, value.encode("utf-8", "surrogatepass"))
        self.remember(value)

    def save_bytes(self, value: bytes) -> None:
        if self.protocol >= 3:
            self.write_counted(op.SHORT_BINBYTES, op.BINBYTES, value)
        elif value:
            self.save_known("_codecs", "encode")
            self.save((value.decode("latin-1"), "latin1"))
            self.frame += op.REDUCE
        else:
            self.save(bytes)
            self.save(())
            self.frame += op.REDUCE
        self.remember(value)

    def save_tuple(self, value: tuple[Any, ...]) -> None:
        if not value:
            self.frame += op.EMPTY_TUPLE if self.protocol else op.MARK + op.TUPLE
        elif len(value) <= 3 and self.protocol >= 2:
            for item in value:
                self.save(item)
            if not self.recall(value, op.POP * len(value)):
                self.frame.append(op.TUPLE1[0] + len(value) - 1)
                self.remember(value)
        else:
            self.save_whole(value, op.TUPLE)

    def save_whole(self, value: Any, code: bytes) -> None:
        self.frame += op.MARK
        for item in value:
            self.save(item)
        if not self.recall(value, op.POP_MARK if self.protocol else op.POP * (len(value) + 1)):
            self.frame += code
            self.remember(value)

    def save_items(self, items: list[Any], width: int, one: bytes, many: bytes, may_be_alone: bool) -> None:
        step = width * _BATCH if self.protocol else width
        for start in range(0, len(items), step):
            batch = items[start : start + step]
            is_alone = self.protocol == 0 or (may_be_alone and len(batch) == width)
            if not is_alone:
                self.frame += op.MARK
            for item in batch:
                self.save(item)
            self.frame += one if is_alone else many

    def end_batches(self, count: int, many: bytes) -> None:
        """CPython follows a full last batch with an empty one."""
        if self.protocol and count and count % _BATCH == 0:
            self.frame += op.MARK + many

    def save_pairs(self, pairs: Any, may_be_alone: bool) -> None:
        items = []
        for key, value in pairs:
            items += [key, value]
        self.save_items(items, 2, op.SETITEM, op.SETITEMS, may_be_alone)

    def save_name(self, module: str, name: str) -> None:
        if self.protocol >= 4:
            self.save(module)
            self.save(name)
            self.frame += op.STACK_GLOBAL
            return
        if self.uses_old_names:
            from _compat_pickle import REVERSE_IMPORT_MAPPING, REVERSE_NAME_MAPPING

            module, name = REVERSE_NAME_MAPPING.get((module, name), (REVERSE_IMPORT_MAPPING.get(module, module), name))
        self.frame += op.GLOBAL + _line(module) + _line(name)

    def save_known(self, module: str, name: str) -> None:
        """Names a function that the program need not contain."""
        stand_in = f"\0{module}.{name}"
        if not self.recall(stand_in):
            self.save_name(module, name)
            self.remember(stand_in)

    def save_global(self, value: Any, name: str) -> None:
        module = getattr(value, "__module__", None) or "builtins"
        if "<locals>" in name:
            _fail(f"Can't pickle local object {value!r}")
        try:
            found = find_global(module, name)
        except (ImportError, AttributeError):  # fmt: skip
            _fail(f"Can't pickle {value!r}: it's not found as {module}.{name}")
        if found is not value:
            _fail(f"Can't pickle {value!r}: it's not the same object as {module}.{name}")
        if "." in name and self.protocol < 4:
            parent, _, last = name.rpartition(".")
            self.save_known("builtins", "getattr")
            self.save((find_global(module, parent), last))
            self.frame += op.REDUCE
        else:
            self.save_name(module, name)
        self.remember(value)

    def reduction_of(self, value: Any) -> Any:
        if self.owner is not None and hasattr(self.owner, "reducer_override"):
            reduction = self.owner.reducer_override(value)
            if reduction is not NotImplemented:
                return reduction
        if value is type(None) or value is type(...) or value is type(NotImplemented):
            return type, (None if value is type(None) else ... if value is type(...) else NotImplemented,)
        if value is ... or value is NotImplemented:
            return "Ellipsis" if value is ... else "NotImplemented"
        if is_function(value):
            return value.__qualname__
        table = getattr(self.owner, "dispatch_table", copyreg.dispatch_table)
        if type(value) in table:
            return table[type(value)](value)
        if has_type(value, types.GenericAlias) and not value.__unpacked__:
            return types.GenericAlias, (value.__origin__, value.__args__)
        if has_type(value, set) or has_type(value, frozenset):
            return type(value), (list(value),)
        return value.__qualname__ if is_instance(value, type) else value.__reduce_ex__(self.protocol)

    def save_creation(self, make: Any, arguments: tuple[Any, ...]) -> None:
        if make is recreate_with_keywords and not arguments[2]:
            make, arguments = recreate, (arguments[0], *arguments[1])
        parts: tuple[Any, ...]
        if make is recreate or (make is copyreg.__newobj__ and self.protocol >= 2):
            parts, code = (arguments[0], arguments[1:]), op.NEWOBJ
        elif make is recreate_with_keywords or make is copyreg.__newobj_ex__:
            parts, code = (
                (arguments, op.NEWOBJ_EX) if self.protocol >= 4 else ((copyreg.__newobj_ex__, arguments), op.REDUCE)
            )
        else:
            parts, code = (make, arguments), op.REDUCE
        for part in parts:
            self.save(part)
        self.frame += code

    def save_object(self, value: Any) -> None:
        reduction = self.reduction_of(value)
        if is_instance(reduction, str):
            self.save_global(value, reduction)
            return
        if not is_instance(reduction, tuple):
            _fail(f"__reduce__ must return a string or tuple, not {type(reduction).__name__}")
        if not 2 <= len(reduction) <= 6:
            _fail("tuple returned by __reduce__ must contain 2 through 6 elements")
        make, arguments, state, items, pairs, set_state = (*reduction, None, None, None, None)[:6]
        if not callable(make):
            _fail(f"first item of the tuple returned by __reduce__ must be callable, not {type(make).__name__}")
        if not is_instance(arguments, tuple):
            _fail(f"second item of the tuple returned by __reduce__ must be a tuple, not {type(arguments).__name__}")
        if self.protocol < 2 and (make is recreate or make is recreate_with_keywords):
            base = [cls for cls in type(value).__mro__ if cls.__module__ == "builtins"][0]
            make, arguments = copyreg._reconstructor, (type(value), base, None if base is object else base(value))
            items = pairs = None
        self.save_creation(make, arguments)
        if not self.recall(value, op.POP):
            self.remember(value)
        if items is not None:
            self.save_items(list(items), 1, op.APPEND, op.APPENDS, True)
        if pairs is not None:
            self.save_pairs(pairs, True)
        if state is not None:
            for part in (state,) if set_state is None else (set_state, value, state):
                self.save(part)
            self.frame += op.BUILD if set_state is None else op.TUPLE2 + op.REDUCE + op.POP


def make_pickle(value: Any, protocol: Any, fix_imports: Any) -> bytes:
    return _Writer(protocol, fix_imports, None).pickled(value)


class Pickler:
    """Writes pickles to a binary file. Objects are shared between them until `clear_memo`."""

    __module__ = "_pickle"

    def __init__(self, file: Any, protocol: Any = None, fix_imports: Any = True, buffer_callback: Any = None) -> None:
        self._writer = _Writer(protocol, fix_imports, self)
        if not hasattr(file, "write"):
            type_error("file must have a 'write' attribute")
        self._file = file

    def persistent_id(self, obj: Any, /) -> Any:
        return None

    def dump(self, obj: Any, /) -> None:
        self._file.write(self._writer.pickled(obj))

    def clear_memo(self) -> None:
        self._writer.places.clear()
        self._writer.kept.clear()
