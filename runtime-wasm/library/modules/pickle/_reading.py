"""Reading pickles: a stack machine."""

# The checker knows only the public names of CPython's own modules.
# mypy: disable-error-code="attr-defined"

from typing import Any, NoReturn

from pydmrtl.buffers import buffer_bytes
from pydmrtl.errors import type_error, value_error
from pydmrtl.intrinsics import is_instance
from pydmrtl.primitives.data import item_get_float
from pydmrtl.primitives.numbers import int_unpack
from pydmrtl.primitives.text import bytes_as_latin1, latin1_as_bytes

from . import _format as op
from ._format import UnpicklingError, find_global


def _fail(message: str) -> NoReturn:
    raise UnpicklingError(message)


def _unescaped(text: str) -> str:
    """Undoes the `raw-unicode-escape` codec."""
    parts = text.split("\\")
    for index in range(1, len(parts)):
        part = parts[index]
        end = 5 if part.startswith("u") else 9 if part.startswith("U") else 0
        parts[index] = chr(int(part[1:end], 16)) + part[end:] if end else "\\" + part
    return "".join(parts)


def _unquoted(text: str) -> bytes:
    """Reads what Python 2's `repr` made of a string."""
    if len(text) < 2 or text[0] != text[-1] or text[0] not in "'\"":
        _fail("the STRING opcode argument must be quoted")
    letters = []
    place = 1
    while place < len(text) - 1:
        if text[place] != "\\":
            letters.append(text[place])
            place += 1
        elif (code := text[place + 1]) == "x":
            letters.append(chr(int(text[place + 2 : place + 4], 16)))
            place += 4
        else:
            letters.append("\n" if code == "n" else "\r" if code == "r" else "\t" if code == "t" else code)
            place += 2
    return latin1_as_bytes("".join(letters))


def _encode(text: Any, encoding: Any) -> Any:
    return text.encode(encoding)


def _restore(instance: Any, state: Any) -> None:
    if hasattr(instance, "__setstate__"):
        instance.__setstate__(state)
        return
    table, members = state if is_instance(state, tuple) and len(state) == 2 else (state, None)
    if table is not None:
        if not is_instance(table, dict):
            _fail("state is not a dictionary")
        instance.__dict__.update(table)
    if members is not None:
        if not is_instance(members, dict):
            _fail("slot state is not a dictionary")
        for name, value in members.items():
            setattr(instance, name, value)


class _Reader:
    def __init__(self, data: bytes, owner: Any, fix_imports: Any, encoding: str, errors: str, buffers: Any) -> None:
        self.data, self.place, self.owner = data, 0, owner
        self.fixes_imports, self.encoding, self.errors = bool(fix_imports), encoding, errors
        self.buffers = iter(buffers or ())
        self.memo: dict[int, Any] = {}
        self.stack: list[Any] = []
        self.marks: list[int] = []
        self.protocol = 0

    def read_some(self, count: int) -> bytes:
        if self.owner is not None and self.place == len(self.data) and count:
            return buffer_bytes(self.owner._file.read(count))
        part = self.data[self.place : self.place + count]
        self.place += len(part)
        return part

    def read(self, count: int) -> bytes:
        part = self.read_some(count)
        if len(part) < count:
            _fail("pickle data was truncated")
        return part

    def line(self) -> bytes:
        if self.owner is not None and self.place == len(self.data):
            part = buffer_bytes(self.owner._file.readline())
        else:
            part = self.read(max(self.data.find(b"\n", self.place) + 1 - self.place, 0))
        if not part.endswith(b"\n"):
            _fail("pickle data was truncated")
        return part[:-1]

    def number(self, width: int, signed: bool = False) -> int:
        return int_unpack(self.read(width), True, signed)

    def counted(self, code: bytes, short: bytes, long: bytes) -> bytes:
        return self.read(self.number(1 if code == short else 4 if code == long else 8))

    def top(self, count: int = 1) -> Any:
        if len(self.stack) - count < (self.marks[-1] if self.marks else 0):
            _fail("unexpected MARK found" if self.marks else "unpickling stack underflow")
        return self.stack[-count]

    def take(self, count: int) -> list[Any]:
        self.top(count)
        items = self.stack[-count:]
        del self.stack[-count:]
        return items

    def take_marked(self) -> list[Any]:
        if not self.marks:
            _fail("could not find MARK")
        start = self.marks.pop()
        items = self.stack[start:]
        del self.stack[start:]
        return items

    def find_class(self, module: str, name: str) -> Any:
        if self.protocol < 3 and self.fixes_imports:
            from _compat_pickle import IMPORT_MAPPING, NAME_MAPPING

            module, name = NAME_MAPPING.get((module, name), (IMPORT_MAPPING.get(module, module), name))
        return _encode if module == "_codecs" and name == "encode" else find_global(module, name)

    def named(self, module: Any, name: Any) -> Any:
        if not is_instance(module, str) or not is_instance(name, str):
            _fail("STACK_GLOBAL requires str")
        return (self if self.owner is None else self.owner).find_class(module, name)

    def old_string(self, data: bytes) -> Any:
        return data if self.encoding == "bytes" else data.decode(self.encoding, self.errors)

    def load(self) -> Any:
        self.stack, self.marks, self.protocol = [], [], 0
        while (code := self.read_some(1)) != op.STOP:
            if not code:
                raise EOFError("Ran out of input")
            if not self.change(code):
                self.stack.append(self.produce(code))
        return self.take(1)[0]

    def change(self, code: bytes) -> bool:
        """Carries out an instruction, unless it is one that pushes a value."""
        if code == op.MEMOIZE:
            self.memo[len(self.memo)] = self.top()
        elif code == op.MARK:
            self.marks.append(len(self.stack))
        elif code in op.BINPUT + op.LONG_BINPUT + op.PUT:
            self.memo[int(self.line()) if code == op.PUT else self.number(1 if code == op.BINPUT else 4)] = self.top()
        elif code == op.APPEND or code == op.APPENDS:
            items = self.take(1) if code == op.APPEND else self.take_marked()
            if hasattr(self.top(), "extend"):
                self.top().extend(items)
            else:
                for item in items:
                    self.top().append(item)
        elif code == op.SETITEM or code == op.SETITEMS:
            items = self.take(2) if code == op.SETITEM else self.take_marked()
            self.fill(self.top(), items, "SETITEMS")
        elif code == op.ADDITEMS:
            for item in self.take_marked():
                self.top().add(item)
        elif code == op.BUILD:
            state = self.take(1)[0]
            _restore(self.top(), state)
        elif code == op.POP_MARK or (code == op.POP and self.marks and self.marks[-1] == len(self.stack)):
            self.take_marked()
        elif code == op.POP:
            self.take(1)
        elif code == op.PROTO:
            self.protocol = self.number(1)
            if self.protocol > op.HIGHEST_PROTOCOL:
                value_error(f"unsupported pickle protocol: {self.protocol}")
        elif code == op.FRAME:
            frame = self.read(self.number(8))
            if self.owner is None:
                self.place -= len(frame)
            else:
                self.data, self.place = frame + self.data[self.place :], 0
        else:
            return False
        return True

    def fill(self, table: Any, items: list[Any], instruction: str) -> Any:
        if len(items) % 2:
            _fail("odd number of items for " + instruction)
        for index in range(0, len(items), 2):
            table[items[index]] = items[index + 1]
        return table

    def produce(self, code: bytes) -> Any:
        if code == op.SHORT_BINUNICODE or code == op.BINUNICODE or code == op.BINUNICODE8:
            return self.counted(code, op.SHORT_BINUNICODE, op.BINUNICODE).decode("utf-8", "surrogatepass")
        if code == op.BININT1 or code == op.BININT2 or code == op.BININT:
            return self.number(1 if code == op.BININT1 else 2 if code == op.BININT2 else 4, code == op.BININT)
        if code == op.BINGET or code == op.LONG_BINGET or code == op.GET:
            place = int(self.line()) if code == op.GET else self.number(1 if code == op.BINGET else 4)
            return self.memo[place] if place in self.memo else _fail(f"Memo value not found at index {place}")
        if code == op.BINFLOAT:
            return item_get_float(self.read(8)[::-1], 0, 8)
        if code == op.NONE:
            return None
        if code == op.NEWTRUE or code == op.NEWFALSE:
            return code == op.NEWTRUE
        if code == op.EMPTY_LIST or code == op.LIST:
            return self.take_marked() if code == op.LIST else []
        if code == op.EMPTY_DICT or code == op.DICT:
            return self.fill({}, self.take_marked(), "DICT") if code == op.DICT else {}
        if code == op.EMPTY_TUPLE or code == op.TUPLE:
            return tuple(self.take_marked()) if code == op.TUPLE else ()
        if op.TUPLE1 <= code <= op.TUPLE3:
            return tuple(self.take(code[0] - op.TUPLE1[0] + 1))
        if code == op.EMPTY_SET or code == op.FROZENSET:
            return frozenset(self.take_marked()) if code == op.FROZENSET else set()
        if code == op.SHORT_BINBYTES or code == op.BINBYTES or code == op.BINBYTES8 or code == op.BYTEARRAY8:
            data = self.counted(code, op.SHORT_BINBYTES, op.BINBYTES)
            return bytearray(data) if code == op.BYTEARRAY8 else data
        if code == op.LONG1 or code == op.LONG4:
            return int_unpack(self.counted(code, op.LONG1, op.LONG4), True, True)
        return self.produce_object(code)

    def produce_object(self, code: bytes) -> Any:
        if code == op.STACK_GLOBAL:
            module, name = self.take(2)
            return self.named(module, name)
        if code == op.GLOBAL:
            return self.named(self.line().decode(), self.line().decode())
        if code == op.REDUCE:
            function, arguments = self.take(2)
            return function(*arguments)
        if code == op.NEWOBJ or code == op.NEWOBJ_EX:
            parts = self.take(2 if code == op.NEWOBJ else 3)
            return parts[0].__new__(parts[0], *parts[1], **(parts[2] if code == op.NEWOBJ_EX else {}))
        if code == op.INST or code == op.OBJ:
            first = [self.named(self.line().decode(), self.line().decode())] if code == op.INST else []
            cls, *arguments = first + self.take_marked()
            return cls(*arguments) if arguments or hasattr(cls, "__getinitargs__") else cls.__new__(cls)
        if code == op.PERSID or code == op.BINPERSID:
            name = self.line().decode("ascii") if code == op.PERSID else self.take(1)[0]
            return Unpickler.persistent_load(None, name) if self.owner is None else self.owner.persistent_load(name)
        return self.produce_rare(code)

    def produce_rare(self, code: bytes) -> Any:
        if code == op.INT or code == op.LONG:
            text = self.line()
            return text == b"01" if code == op.INT and text in (b"00", b"01") else int(text.removesuffix(b"L"))
        if code == op.FLOAT:
            return float(self.line())
        if code == op.UNICODE:
            return _unescaped(bytes_as_latin1(self.line()))
        if code == op.STRING:
            return self.old_string(_unquoted(bytes_as_latin1(self.line())))
        if code == op.SHORT_BINSTRING or code == op.BINSTRING:
            return self.old_string(self.counted(code, op.SHORT_BINSTRING, op.BINSTRING))
        if code == op.DUP:
            return self.top()
        if code == op.NEXT_BUFFER:
            for buffer in self.buffers:
                return buffer
            _fail("not enough out-of-band buffers")
        if code == op.READONLY_BUFFER:
            return memoryview(self.take(1)[0]).toreadonly()
        if op.EXT1 <= code <= op.EXT4:
            import copyreg

            number = self.number(1 << code[0] - op.EXT1[0])
            if number not in copyreg._inverted_registry:
                value_error(f"unregistered extension code {number}")
            return self.named(*copyreg._inverted_registry[number])
        is_plain = 32 <= code[0] <= 126 and code not in b"'\\"
        _fail(f"invalid load key, '{bytes_as_latin1(code) if is_plain else f'\\x{code[0]:02x}'}'.")


def read_pickle(data: Any, fix_imports: Any, encoding: str, errors: str, buffers: Any) -> Any:
    return _Reader(buffer_bytes(data), None, fix_imports, encoding, errors, buffers).load()


class Unpickler:
    """Reads pickles from a binary file."""

    __module__ = "_pickle"

    def __init__(
        self, file: Any, *, fix_imports: Any = True, encoding: str = "ASCII", errors: str = "strict", buffers: Any = ()
    ) -> None:
        if not hasattr(file, "read") or not hasattr(file, "readline"):
            type_error("file must have 'read' and 'readline' attributes")
        self._file = file
        self._reader = _Reader(b"", self, fix_imports, encoding, errors, buffers)

    def load(self) -> Any:
        return self._reader.load()

    def find_class(self, module_name: str, global_name: str, /) -> Any:
        return self._reader.find_class(module_name, global_name)

    def persistent_load(self: Any, pid: Any, /) -> Any:
        _fail("A load persistent id instruction was encountered, but no persistent_load function was specified.")
