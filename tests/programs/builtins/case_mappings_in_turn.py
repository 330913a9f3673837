"""Each mapping gives its own result for letters that another has just seen, or that share a low byte."""
letters = "aAšŠѡѠßǆǅŉİΣσς\x00𐐀𐐨"
for _ in range(2):
    for convert in (str.lower, str.upper, str.title, str.casefold, str.swapcase, str.capitalize):
        print(ascii(convert(letters)), ascii(convert(" ".join(letters))))
