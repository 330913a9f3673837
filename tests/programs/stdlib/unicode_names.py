import re

print(ascii(re.findall(r"\N{DIGIT ONE}[\N{EM DASH}-\N{HORIZONTAL BAR}]", "1- 1\u2014")))
try:
    re.compile(r"a\N{NO SUCH NAME}")
except re.error as error:
    print(error)
print("é\x80".encode("ascii", "namereplace"), ascii(rb"\N{snowman}".decode("unicode_escape")))
print("Bücher.example".encode("idna"), ascii(b"xn--bcher-kva.example".decode("idna")))
