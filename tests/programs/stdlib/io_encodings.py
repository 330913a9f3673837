"""Text files in the encodings that come from `codecs`."""

for encoding in ("cp1252", "utf-16", "UTF-16-BE", "utf_8"):
    for mode in "wa":
        with open("text", mode, encoding=encoding, newline="\r\n") as file:
            file.write("€5\né")
    with open("text", encoding=encoding) as file:
        print(open("text", "rb").read(), ascii(file.readline()), place := file.tell(), file.read())
        print(file.seek(place), file.read(2), file.seek(0), file.read(1), file.encoding)
for encoding in ("nonsense", "hex", "cp437"):
    try:
        open("text", "w", encoding=encoding).write("€")
    except (LookupError, UnicodeError) as error:
        print(type(error).__name__, error)
