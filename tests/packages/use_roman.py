import roman

numerals = [roman.toRoman(number) for number in range(5000)]
print(numerals[:12], numerals[1994], numerals[-1], max(numerals, key=len), sum(map(len, numerals)))
print(all(roman.fromRoman(numeral) == number for number, numeral in enumerate(numerals)), roman.fromRoman("mcmxc"))
for convert, values in (roman.toRoman, [5000, -1, 1.5, "1"]), (roman.fromRoman, ["", "IIII", "VX", "MMMMM", "12", "X "]):
    for value in values:
        try:
            print(convert(value))
        except roman.RomanError as error:
            print(type(error).__name__, error)
