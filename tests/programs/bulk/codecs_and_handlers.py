import sys

HANDLERS = (
    "strict",
    "ignore",
    "replace",
    "backslashreplace",
    "xmlcharrefreplace",
    "surrogateescape",
    "surrogatepass",
    "unknown",
)


def outcome(convert, *arguments):
    try:
        return ascii(convert(*arguments))
    except UnicodeError as error:
        return f"{error.encoding}[{error.start}:{error.end}] {error.reason}"
    except (LookupError, TypeError) as error:
        return type(error).__name__


for codec in ("utf-16", "UTF-16BE", "utf_16_le", "U32", "utf-32-be", "utf-8-sig", "utf-8", "latin-1", "ascii"):
    print(codec, outcome(str.encode, "", codec), outcome(lambda: "aé€😀".encode(codec).decode(codec)))
    print(*(outcome(str.encode, "a\udc80\ud800", codec, handler) for handler in HANDLERS), sep=" | ")

for codec, data in (
    ("utf-16", b"\xfe\xff\0a\xd8\x3d\xde\0"),
    ("utf-16", b"a\0\x80"),
    ("utf-16-le", b"\xff\xfe\x80\xdca\0"),
    ("utf-16-le", b"\x80\xd8a\0"),
    ("utf-16-be", b"\xd8\0\xdc"),
    ("utf-32", b"\0\0\xfe\xff\0\0\xd8\0"),
    ("utf-32-le", b"\x80\0\x11\0a\0"),
    ("utf-8-sig", b"\xef\xbb\xbfa\xff"),
    ("utf-8", b"a\xed\xa0\x80\xe2\x82"),
):
    print(*(outcome(str, data, codec, handler) for handler in HANDLERS), sep=" | ")

print("\ud800".encode("utf-8", "namereplace"), "\ud800".encode("utf-16-le", "namereplace"), outcome(str.encode, "", "utf-9"))
print(int("١٢_٣"), float("\u2003１.５e２"), int("𝟗", 16), complex("٣+٤j"))

for spec in (",x", "_n", "%", "<8ff", ",.1f"):
    try:
        print(format(1000 + 1j, spec))
    except ValueError as error:
        print(error)
sys.stdout.flush()

# Neither half is UTF-8 by itself.
print(sys.stdout.buffer.write(b"\xc3") + sys.stdout.buffer.write(bytearray(b"\xa9\n")))

sys.set_int_max_str_digits(640)
for limit in (640, 5, 0):
    try:
        sys.set_int_max_str_digits(limit)
        print(sys.get_int_max_str_digits(), len(str(10**700)))
    except ValueError as error:
        print(error)
try:
    quit(3)
except SystemExit as stop:
    print(stop.code, exit, sys.stdin.closed)
