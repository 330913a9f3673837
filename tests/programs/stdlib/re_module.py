import copy
import re


def show(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


MATCHES = [
    (r"(a|ab)(c|bcd)(d*)", 0, "abcd"),
    (r"(a*)*b|(a*)+", 0, "aaa"),
    (r"(a|b)*?c", 0, "xabc"),
    (r"(?:(a)|b)*", 0, "ab"),
    (r"(a?){3,}?b", 0, "aab"),
    (r"(ab){2,3}", 0, "ab abababab"),
    (r"a++a|(?>b*)b|(?:c|cd){2}+e", 0, "aaa bbb cdce cce"),
    (r"(?<=\$)\d+(?!\d*%)(?<!0)", 0, "$10% $250"),
    (r"(<)?\w+@\w+(?(1)>|$)", 0, "<me@x you@y"),
    (r"(?P<q>['\"]).*?(?P=q)", 0, "say \"it's\" 'a'"),
    (r"(\w)\1", re.I, "xÉé aA"),
    (r"^\w+$", re.M, "one\ntwo three\nfour\n"),
    (r"a$|\Ab|c\Z", 0, "bac a\n"),
    (r"\b|\B", 0, ""),
    (r"\b\w+\b", 0, "naïve 東京 ٣x 𝐀"),
    (r"\w+|\s", re.A, "naïve\x1c\xa0 "),
    (r"[k-s]+|σ|ǆ|[ß]", re.I, "KſK ςΣ ǅ ẞ"),
    (r"[^\W\d]+|[]^-]", 0, "ab1_é]-"),
    (r"(?i)a(?-i:b)(?s:.).", 0, "AB\nxAb\nx"),
    ("a b # comment\n [ ] \\ c{1,2}", re.X, "ab  cc"),
    (r"x{,2}y{a}{}|\101\x42\u0043\0", 0, "xxxy{a}{} ABC\0"),
    (r"|a", 0, "aa"),
    (rb"\w+\xff", re.I | re.L, b"\xe9aB\xff"),
]
for pattern, flags, text in MATCHES:
    compiled = re.compile(pattern, flags)
    print(ascii(compiled), [(found.regs, found.lastindex) for found in compiled.finditer(text)])
    show(lambda: (compiled.match(text), compiled.fullmatch(text), compiled.search(text, 1, 9)))
    show(lambda: (compiled.findall(text), compiled.split(text), compiled.subn(text[:1], text, 2)))

for pattern in (
    "( ) [a * a** a{2,1} [z-a] [\\d-z] \\q \\8 \\400 \\x4 \\U00110000 a\\ (?P<1>) (?P<a>)(?P<a>) (?P=b) (a\\1) (?P<a (?<x (? "
    "(?#a a(?i) (?z) (?iz) (?i-i:a) (?L) (?-a:) (?(2)a)() (?(0)) (?(1)a|b|c) (?<=a*) (?<=(a)\\1) a{4294967295} a\n\t( \\N"
).split(" "):
    show(lambda: re.compile(pattern))
show(lambda: re.compile(b"(?P<\xe9>)"))
show(lambda: re.compile("a", re.A | re.U))
show(lambda: re.compile(re.compile("a"), re.I))
show(lambda: re.compile(1))
show(lambda: re.match("a", b"a"))
show(lambda: re.match(b"a", "a"))
show(lambda: re.match("a", None))

pair = re.compile(r"(?P<key>\w+)=(?P<value>\d+)?")
for template in (r"\2:\g<key>\n\-", r"\g<0>\0\101", r"\3", r"\g<x>", r"\g<", r"\g<-1>", r"\q", "\\", b"a"):
    show(lambda: pair.sub(template, "a=1 b="))
show(lambda: pair.sub(lambda found: found["value"], "a=1 b="))
show(lambda: pair.sub(lambda found: 1, " a=1"))
found = pair.search("  b= c")
print(found, found.groups("-"), found.groupdict(), found.group(0, "key", 2), found.span("value"), found.lastgroup)
print(found.pos, found.endpos, found.re is pair, found.string, found.expand(r"[\1\2]"), dict(pair.groupindex))
show(lambda: found.group(3))
show(lambda: found.start("other"))
print(pair.groups, pair.flags, pair == re.compile(pair.pattern), pair is re.compile(pair.pattern), copy.deepcopy(pair) is pair)
print(re.I, re.I | re.M, repr(~re.I), re.NOFLAG, f"{re.S}", re.Pattern[str], re.error, re.Match)
print(re.escape("a.b c_é-"), re.escape(b"[1]"), re.split(b",", bytearray(b"a,b")), re.sub("x*", "-", "axb"))

scanner = re.Scanner([(r"\d+", lambda _, text: int(text)), (r"[a-z]+", "word"), (r"\s+", None)])
print(scanner.scan("12 ab 3?x"))

# Neither the text nor the pattern is limited by the call stack.
print(re.fullmatch("(?:(a)|b)*c", "ab" * 50_000 + "c").span(1), re.search(r"\w+@", "a" * 3000))
print(re.match("(" * 150 + "a" + ")" * 150, "a").lastindex, re.match("()" * 600, "").span(600))
print(re.search("w0x|" * 2000 + "w1999x", "a w1999x").span(), re.match("." * 99, "a" * 99).end())
