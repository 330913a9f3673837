import unicodedata as u

for c in "aÉ\u0301٣²½Ⅻ(\u05d0東한ﬁ\x00\ud800\U0001f600\U0010ffff":
    print(ascii(c), u.category(c), u.bidirectional(c), u.combining(c), u.mirrored(c), u.east_asian_width(c), end=" ")
    print(u.decimal(c, None), u.digit(c, None), u.numeric(c, None), u.decomposition(c), u.name(c, "-"))
for text in ("Å\u212b", "a\u0302\u0323q\u0307\u0323", "\u1e9b\u0323", "\u1100\u1161\u11a8각", "ﬁ²\u0344\u0958", "plain"):
    print(ascii([u.normalize(form, text) for form in ("NFC", "NFD", "NFKC", "NFKD")]), u.is_normalized("NFC", text))
for name in ("snowman", "LINE FEED", "KEYCAP DIGIT ONE", "HANGUL SYLLABLE GAG", "CJK UNIFIED IDEOGRAPH-4E00"):
    print(ascii(u.lookup(name)))
for action in (
    lambda: u.lookup("CJK UNIFIED IDEOGRAPH-0041"),
    lambda: u.name("\n"),
    lambda: u.digit("a"),
    lambda: u.category("ab"),
    lambda: u.normalize("nfc", "a"),
):
    try:
        action()
    except (KeyError, TypeError, ValueError) as error:
        print(repr(error))
print(u.unidata_version)
