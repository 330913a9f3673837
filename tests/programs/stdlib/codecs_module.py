import codecs
import io


def show(action):
    try:
        print(ascii(action()))
    except (LookupError, TypeError, ValueError) as error:
        print(type(error).__name__, ascii(str(error)))


codecs.register_error("position", lambda error: (f"<{error.start}>", error.end))
TEXT = "a+\\é€я\udc81\U0001f600\n"
for name in ("Windows 1252", "koi8-r", "cp037", "utf-7", "unicode_escape", "raw-unicode-escape", "punycode", "UTF_16"):
    print(codecs.lookup(name).name)
    for errors in ("strict", "xmlcharrefreplace", "position"):
        show(lambda: TEXT.encode(name, errors))
    show(lambda: TEXT.encode(name, "ignore").decode(name))
    for errors in ("strict", "backslashreplace", "position"):
        show(lambda: b"\x81+A-\\u12\\x41\\101\\".decode(name, errors))
show(lambda: b"a\xffb".decode("utf-8", "position"))
show(lambda: "a".encode("u-t-f8"))
show(lambda: "a".encode("hex"))
show(lambda: codecs.escape_decode(codecs.escape_encode(b"'\n\xff")[0]))
show(lambda: codecs.charmap_decode(b"\0\1\2", "replace", {0: "ab", 1: 99}))
show(lambda: codecs.lookup_error("surrogateescape")(UnicodeEncodeError("ascii", "\udcff", 0, 1, "")))
print(codecs.encode("Hello", "rot13"))
for name in ("hex", "base64", "quopri", "uu", "zlib"):
    packed = codecs.encode(b"caf\xe9 =" * 12, name)
    print(packed[:40], codecs.decode(packed, name)[:6])

for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32-be", "utf-7"):
    data = b"".join(codecs.iterencode(["é", "\U0001f600x"], name))
    decoder = codecs.getincrementaldecoder(name)()
    print(data, ascii([decoder.decode(bytes([byte])) for byte in data]), decoder.getstate())
file = io.BytesIO()
codecs.getwriter("utf-16")(file).writelines(["one\n", "two"])
print(file.getvalue(), codecs.getreader("utf-16")(io.BytesIO(file.getvalue())).readlines())

backward = codecs.CodecInfo(
    lambda text, errors="strict": (text[::-1].encode(), len(text)),
    lambda data, errors="strict": (str(data, "ascii")[::-1], len(data)),
)
codecs.register(lambda name: backward if name == "back_ward" else None)
print("abc".encode("Back-Ward"), b"xyz".decode("back ward"), codecs.encode("ab", "back_ward"))
