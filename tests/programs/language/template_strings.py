from string.templatelib import Interpolation, Template, convert

name, width = "World", 7
greeting = t"Hello {name!r:>{width}}" t"{ 1 + 2 }{name=}{{}}" rt"\n{[1][0]:}"
print(greeting, greeting.values, list(greeting), sep="\n")
print(t"", t"a" + t"b{width}" + t"c", type(t""), t"{t'{name}'}".values[0].strings)
print(Template("a", "b", Interpolation(1), Interpolation(2, "two", "s", "x")), convert("é", "a"), convert(1, None))
for part in t"x{width:03}":
    match part:
        case str():
            print("text", part)
        case Interpolation(value, expression, conversion, spec):
            print(format(value, spec), expression, conversion)
for action in [lambda: t"a" + "b", lambda: Template(1), lambda: Interpolation(1, "", "z")]:
    try:
        action()
    except (TypeError, ValueError) as error:
        print(error)
