import tomllib

print(tomllib.loads('a.b = "\\u00e9"\nwhen = 1979-05-27T07:32:00Z\n[[t]]\nn = [0x1f, 1_0.5, {x = true}]\n'))
try:
    tomllib.loads("a = 1\na = 2")
except tomllib.TOMLDecodeError as error:
    print(error)
