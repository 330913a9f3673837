import io

import tomli

DOCUMENT = r'''
# Every kind of value.
title = "TOML \u00e9\t\"quoted\" \U0001F600"
literal = 'C:\path'
lines = """
one \
    two
three"""
"quoted key".dotted.deep = true
numbers = [+1, -0, 1_000, 0xdead_BEEF, 0o17, 0b101, 9223372036854775808, 6.02e+23, -0.0, inf, -inf]
mixed = [[1, "a"], {x = 1, y.z = []}, ] # comment

[dates]
offset = 1979-05-27T07:32:00.999999-08:00
utc = 1979-05-27 07:32:00Z
local = 1979-05-27T07:32:00
day = 2024-02-29
time = 07:32:00.5

[[fruit]]
name = "apple"
[fruit.physical]
colour = "red"
[[fruit.variety]]
name = "gala"
[[fruit]]
name = "plum"
'''

for key, value in tomli.loads(DOCUMENT).items():
    print(key, ascii(value))
print(tomli.load(io.BytesIO(b"a = 1.50\r\nb = nan"), parse_float=str))
large = tomli.loads("".join(f"[t{n % 20}.k{n}]\nv = [{n}, {n / 7!r}, 's{n}']\n" for n in range(400)))
print(len(large), sum(item["v"][1] for table in large.values() for item in table.values()))

for text in [
    "a = ",
    "a = 1\na = 2",
    "[t]\n[t]",
    "a = {b = 1}\na.c = 2",
    'a = "\\q"',
    'a = "open',
    "a = [1 2]",
    "a = 2023-02-30",
    "a = 01",
    'a = "\\ud800"',
    "\n\n  ? = 1",
    "a = 1 # \x00",
]:
    try:
        print(tomli.loads(text))
    except tomli.TOMLDecodeError as error:
        print(error, error.lineno, error.colno, error.pos)
for action in lambda: tomli.loads(b""), lambda: tomli.load(io.StringIO("")):
    try:
        action()
    except TypeError as error:
        print(error)
