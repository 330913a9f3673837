"""Text is copied, compared and searched eight bytes at a time, so try each length around that."""

import json


def fold(check, text):
    for character in text:
        check = (check * 131 + ord(character)) % 1000000007
    return check * 7 + len(text)


for source in ("@AZ[`az{\0\x7f" * 14, "\xc1Az\xe1\xda\0" * 23, "aZ\u0100\0" * 35, "aZ\U00010000" * 46):
    check = 0
    for length in [*range(19), 127, 128, 129]:
        for start in range(3):
            text = source[start : start + length]
            for made in (text + "xy", "\u0100" + text, "".join(["", text, "", text]), "--".join([text, "", "\xe9"])):
                check = fold(check, made)
            check = fold(fold(check, text.lower()), text.upper()) + text.isascii()
            check = fold(check, text.replace("Z", "") + text.replace("\0", "00", 1) + text.replace("Z", "!", 0))
            for part in ("\0", "Z", "?", "Az", ""):
                check = check * 3 + text.find(part) + text.find(part, 2, length - 1) + text.count(part)
            for place in range(min(length, 18)):
                other = text[:place] + "b" + text[place + 1 :]
                check = (check * 5 + (text < other) + 2 * (text == other) + (text[:place] < text)) % 1000000007
    print(check)

for text in ("", "-", "-0", "007", "9" * 18, "-" + "9" * 18, "9" * 19, "1_0", "--1", "\u3030", ".", "-.", "1..", "1."):
    for parse in (int, float):
        try:
            print(parse(text), end=" ")
        except ValueError:
            print("invalid", end=" ")
print([float(text) for text in ("-0.0", ".5", "-.1", "99999999999999.9", "0.12345678901234", "9007199254740.993")])

for _ in range(2):
    for spec in ("5", "05", "\0<5", "\u0100^7", "\u0100^1", "+08,", "=+9_", "*>+#012,"):
        print(ascii(format(-1234, spec)), ascii(format(2.5, spec)), end=" ")
    print(format("a", "5"), format(1, "5"), format(48879, "#012_X"), format(1234.56789, "012,.5_f"), f"{1e99:E}")

table = {(number, str(number), 0.5): number for number in range(300)}
print(sum(table[number, str(number), 0.5] for number in range(300)), (1.0, "1", 0.5) in table, (1, "2", 0.5) in table)
print(table[tuple([7, "7", 0.5])], [1, 2, 3] * 30 == [number % 3 + 1 for number in range(90)], sum([True] * 8 * 70))

for source in ("ab c\tdefghijk  \x1c!\x85\xe9x\xa0\r\nlmnopqrs\0 " * 9, "a\u2003b\u0100 \u2028cd" * 30, "aab a" * 70):
    check = 0
    for length in [*range(19), len(source)]:
        for start in range(4):
            text = source[start : start + length]
            made = text.splitlines() + text.splitlines(True) + [text.center(11, "\u0100"), text.rjust(9), text[::-2]]
            for limit in (-1, 0, 2, 64, 2**40):
                made += text.split(None, limit) + [str(part) for part in text.encode().split(None, limit)]
                for part in (" ", "ab", "\0", "\u0100", "defghijk  ", "aab aaab a"):
                    made += text.split(part, limit) + [text.replace(part, new, limit) for new in ("", "\xff", "\u0100-")]
            made += [text.replace("", "-"), text.replace("", "\u0100", 2), ",".join(made), "".join(made)]
            for part in ("", "a", "\0", "\0\0", "ab", "b a", "rs\0", "defghijk  ", "\u0100 "):
                check += text.count(part, 1, 17) + 3 * text.find(part, 1) + 5 * text.startswith(part) + 7 * text.endswith(part)
            # Equal texts must have one width, however they were made.
            narrow = [part for part in made[-60:] if part != "".join(list(part))]
            check = (fold(check, made[-2][::7]) + len(made) + len(made[-1]) + len(narrow)) % 1000000007
    print(check)

characters = [chr(point) for point in range(0x180)] + ["", "ab", "a1", " \t", "AB"]
for test in (str.isalpha, str.isalnum, str.isdigit, str.islower, str.isupper, str.isspace):
    print(fold(0, "".join([each for each in characters if test(each)])), end=" ")
print(sum("a" <= each <= "m" for each in characters), sum(each > "\xff" for each in characters))


class Reflected(str):
    def __rmod__(self, template):
        return "reflected"


for value in (7, -2.5, True, "text", (1,), (1, 2), (), {"a": 1}, None, Reflected()):
    for render in (
        lambda: "<%s>" % value,
        lambda: "%r%%%-4s|" % value,
        lambda: "%d %+05i %#x %X" % (value, value, value, value),
        lambda: "%.1f %e %g" % (value, value, value),
        lambda: "100%%" % value,
        lambda: "%(a)s" % value,
        lambda: "%5%" % value,
        lambda: "{}-{:>6}.".format(1, value),
        lambda: "{1}{0:}{1:d}".format("a", value, "unused"),
        lambda: "{} {}".format(value),
        lambda: "{0} {}".format(value, 1),
        lambda: "{} {0}".format(value, 1),
        lambda: "{{{}}}".format(value),
        lambda: "{}}".format(value),
    ):
        try:
            print(render(), end=" ; ")
        except (TypeError, ValueError, IndexError) as error:
            print(error, end=" ; ")
    print()

check = 0
for odd in ('"', "\\", "\x1f", " ", "!", "~", "\x7f", "\x80", "\xe9", "@", "[", "`", "{", "\u0100", "\0"):
    for length in range(18):
        text = "azAZ"[length % 4] * length + odd + "z" * (length % 3)
        quoted = json.dumps(text) + json.dumps(text, ensure_ascii=False)
        check = (fold(check, quoted) + text.isalpha() + 2 * (json.loads(json.dumps([text, 1])) == [text, 1])) % 1000000007
print(check)
