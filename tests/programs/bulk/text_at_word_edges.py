"""Text is copied, compared and searched eight bytes at a time, so try each length around that."""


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
