import io
import json
from collections import OrderedDict
from enum import IntEnum


def show(action):
    try:
        print(ascii(action()))
    except json.JSONDecodeError as error:
        print(error, ascii(error.msg), error.pos, error.lineno, error.colno)
    except RecursionError:
        print("RecursionError")
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", None))


for text in (
    ' {"a": [1, -0, -0.0, 2.5e3, 1E-2, 12345678901234567890123, true, false, null], "": {}, "a ": [ ]} ',
    r'"\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00\ud800\u0041 東"',
    "[NaN, Infinity, -Infinity, 1e999]",
    '{"a": 1, "a": 2}',
    *("", "[1,]", '{"a":1,\n}', "[1 2]", '{"a" 1}', "{1:2}", "[-]", "01", "1.", "1e+", "tru", "\ufeff1", "[", '{"a":'),
    *('"abc', '"a\\', '"a\nb"', r'"\x"', r'"\u12g4"', r'"\u1234', r'"\ud800\u12"'),
    '["é"]'.encode(),
    '["é"]'.encode("utf-16"),
    "[1]".encode("utf-32-be"),
    None,
):
    show(lambda: json.loads(text))
show(lambda: json.loads('"a\tb"', strict=False))
show(lambda: json.loads('[1, 1.50, NaN, {"b": {}}]', parse_int=float, parse_float=str, parse_constant=len, object_hook=list))
show(lambda: json.load(io.StringIO('{"b": 1, "b": {}}'), object_pairs_hook=tuple, object_hook=list))
show(lambda: json.JSONDecoder().raw_decode("xx[1] rest", 2))
show(lambda: json.decoder.scanstring('"a\\n"b', 1))
show(lambda: json.loads("[" * 1_000_000))


class Shouting(json.JSONDecoder):
    def __init__(self):
        super().__init__()
        self.parse_string = lambda *args: (lambda text, end: (text.upper(), end))(*json.decoder.scanstring(*args))
        self.scan_once = json.scanner.py_make_scanner(self)


show(lambda: json.loads('{"a": ["b", 1]}', cls=Shouting))
show(lambda: json.loads('{"a": [1, ?]}', cls=Shouting))
show(lambda: json.decoder.WHITESPACE.match("1 \n2", 1).end())


class Level(IntEnum):
    HIGH = 3


class SetEncoder(json.JSONEncoder):
    def default(self, o):
        return sorted(o) if isinstance(o, set) else super().default(o)


value = {"z": [1, (2.0, "é\U0001f600\x7f\0\n"), [], {}], "a": OrderedDict(k=Level.HIGH), "m": None}
show(lambda: json.dumps(value))
show(lambda: json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True))
for indent in (0, 2, "\t"):
    show(lambda: json.dumps(value, indent=indent))
show(lambda: list(json.JSONEncoder(indent=1).iterencode(value)))
show(lambda: json.dumps({2: 0, 1.5: 0, True: 0, None: 0, Level.HIGH: float("-inf")}))
show(lambda: json.dumps({(1,): 0}))
show(lambda: json.dumps({(1,): 0, "a": 1}, skipkeys=True, indent=1))
show(lambda: json.dumps({"a": 0, 1: 0}, sort_keys=True))
show(lambda: json.dumps([float("nan")], allow_nan=False))
show(lambda: json.dumps({"a": [{3, 1}]}, cls=SetEncoder))
show(lambda: json.dumps({"a": [0, b""]}, cls=SetEncoder))
show(lambda: json.dumps(1j, default=lambda number: [number.real, number.imag]))
show(lambda: json.dumps(1j, default=lambda number: number))
file = io.StringIO()
show(lambda: json.dump([1, {"a": 1j}], file))
print(file.getvalue())

cycle = [{}]
cycle[0][1] = cycle
show(lambda: json.dumps(cycle))
show(lambda: json.dumps(cycle, check_circular=False))
many = {str(number): [number / 8, number / 7] for number in range(400)}
print(json.loads(json.dumps(many, indent=1)) == many)
shared = [1]
show(lambda: json.dumps([shared, shared]))
