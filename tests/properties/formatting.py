from cases import ROUNDS, below, integer, pick, real, show

SPEC = (
    ("", "", "<", ">", "^", "=", "*^", "0=", "é>", "0<"),
    ("", "", "+", "-", " "),
    ("", "", "", "", "z"),
    ("", "", "#"),
    ("", "", "0"),
    ("", "1", "8", "13", "30"),
    ("", "", "", ",", "_"),
    ("", "", "", ".0", ".1", ".3", ".17", ".6_", ".,"),
    ("", "", "d", "b", "o", "x", "X", "c", "n", "e", "E", "f", "f", "F", "g", "G", "%", "s"),
)
PERCENT = (("", "-", "+", " ", "#", "0", "-0", "+#0"), ("", "1", "12"), ("", "", ".", ".0", ".4"), "diuoxXeEfFgGcrsa%y")
FIELD = ("{", "{", "}", "}", "{}", "{0", "{a", "1", "[0]", "[", ".real", ".", "!r", "!", ":", ":>", "4", "{{", "}}", " ")


def value():
    return pick((integer() % 2**130 - 2**64, below(70000) - 300, real(), real(), True, "naïve", complex(real(), real())))


def mangled(parts):
    """Now and then with a character out of place."""
    text = "".join([pick(options) for options in parts])
    at = below(len(text) + 1)
    return text[:at] + pick("<+#0.,_zq ") + text[at:] if below(12) == 0 else text


for _ in range(ROUNDS):
    for _ in range(6):
        spec, item = mangled(SPEC), value()
        show(ascii((spec, item)), lambda: format(item, spec))
    for _ in range(3):
        template, item = "%" + mangled(PERCENT), value()
        show(ascii((template, item)), lambda: template % item)
    show("bytes", lambda: template.encode() % item)
    fields = "".join([pick(FIELD) for _ in range(1 + below(6))])
    show(ascii(fields), lambda: fields.format(7, "xy", a=[3]))
