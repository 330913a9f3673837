"""What generated programs are made of. Each rule aims at something that the optimiser proves or assumes.

A rule is Python with holes, each of a kind:

    $int      an expression          ?int      a variable          !int     a variable, field or item to assign
    ^int#i    a new variable         $$int     an expression that may use the rule's new variables
    ?ints#a   names the choice       #a        repeats it

`$block`, `$loop` and `$closure` stand alone on a line. `_N` ends every global name, and becomes the program's seed.
A kind is only an intention: programs also put values where they do not belong.

Nothing here may show a difference that docs/compatibility.md lists, such as an address or a set of strs.
"""

# The kinds that variables have. A program uses `int`, `bool` and a few others.
KINDS = [
    "float",
    "str",
    "any",
    "ints",
    "floats",
    "bools",
    "anys",
    "table",
    "record",
    "set",
    "pair",
    "obj",
    "link",
    "fn",
]
# These have the same `repr` everywhere, and can stand in for one another.
PLAIN = ["int", "bool", "float", "str", "any", "ints", "pair", "link"]

EDGE_BITS = [7, 8, 16, 30, 31, 31, 32, 32, 53, 53, 56, 60, 61, 61, 62, 62, 62, 62, 63, 63, 64, 64, 65]

# Words, by the name of their hole.
WORDS = {
    "op": ["+", "+", "+", "-", "-", "*", "*", "&", "|", "^"],
    "fop": ["+", "-", "*"],
    "sign": ["+", "-"],
    "div": ["//", "%"],
    "cmp": ["<", "<=", ">", ">=", "==", "!="],
    "few": ["0", "1", "2", "3", "3", "4", "5", "7"],
    "step": ["1", "1", "2", "3", "8", "9", "-1", "-1", "-2", "-8"],
    "bits": ["0", "1", "2", "7", "13", "30", "31", "32", "33", "61", "62", "63", "64", "65"],
    "mask": ["1", "7", "255", "0x7FFFFFFF", "0xFFFFFFFF", *(hex(2**bits - 1) for bits in (61, 62, 63, 64, 64, 65))],
    "modulus": ["1", "2", "3", "8", "10", "-1", "-3", "-8", "1000000007", *(str(2**bits) for bits in (16, 32, 62, 64))],
    "large": [str(number) for number in (2**32 + 15, 2**61 - 1, 2**62 - 1, 2**63 - 25, -(2**61 - 1))],
    "key": ["'a'", "'b'", "'c'"],
    "error": ["ValueError", "KeyError", "ZeroDivisionError", "IndexError", "StopIteration"],
    "caught": ["Exception", "Exception", "ArithmeticError", "LookupError", "(TypeError, ValueError)"],
    "type": ["int", "float", "str", "bool", "list", "tuple", "(int, float)"],
    "class": ["Base_N", "Sub_N"],
}

# What ends an expression, besides a variable. Ints are made in `generate.py`.
LEAVES = {
    "bool": ["True", "False"],
    # A variant holds a float between about 1e-38 and 6e38; the others go to the heap.
    "float": "0.0 -0.0 0.5 1.0 -2.5 0.1 3.0 1e-38 1e-39 6e38 7e38 1e300 -5e-324 9007199254740992.0 4.7e18".split(),
    "str": ["''", "'a'", "'b'", "'abc'", "'12'", "'né'", "'€ 5'", "'a😀'"],
    "any": ["None", "$int", "$int", "$float", "$str", "$bool"],
    "ints": ["[$int, $int, $int]", "[$int] * 4", "list(range(5))"],
    "floats": ["[$float, $float, $float]", "[$float] * 4"],
    "bools": ["[$bool, $bool]", "[$bool] * 5"],
    "anys": ["[$any, $any, $any]"],
    "table": ["{0: $int, 1: $int, $int: $int}"],
    "record": ["{'a': $int, 'b': $any}"],
    "set": ["{$int & 63, $int & $mask}"],
    "pair": ["($int, $any)"],
    "obj": ["$class($int)"],
    "link": ["None", "$obj"],
    "fn": ["abs", "(lambda k: k + 1)"],
    "iter": ["range($few)"],
    "divisor": ["$modulus"],
}

PLACES = {
    "int": [
        "?ints#a[$int % len(#a)]",
        "?ints[0]",
        "?ints[-1]",
        "?table[$int & 1]",
        "?record['a']",
        "?obj.n",
        "?obj.n",
        "?obj.items[0]",
        "?obj.scale",
        "?obj.half",
        "$class.scale",
    ],
    "float": ["?floats#a[$int % len(#a)]", "?floats[0]", "?obj.x"],
    "bool": ["?bools#a[$int % len(#a)]"],
    "any": ["?anys#a[$int % len(#a)]", "?record[$key]", "?obj.v", "?obj.extra"],
    "ints": ["?obj.items"],
    "link": ["?obj.link"],
}

# The first rule of each kind is in every program.
EXPRESSIONS = {
    "int": [
        "($int $op $int)",
        "!int",
        "!int",
        "($int + $step)",
        "($int * $edge)",
        "($int $div $divisor)",
        "($int $div $modulus)",
        "($int & $mask)",
        "(($int * $edge + $int) & $mask)",
        "((?int#a ^ #a >> $bits) * $edge & $mask)",
        "(($int & $mask) $op ($int & $mask))",
        "(($int & $mask) $div (($int & $mask) + 1))",
        "($int * $int % $modulus)",
        "(($int * $int + $int) % $large)",
        "(($int + $int % $large#m * ($int % #m)) % #m)",
        "($int * $int % $divisor)",
        "((?int#a if #a < $edge#e else #e) $op $int)",
        "((?int#a if #a > $edge#e else #e) * $step)",
        "((-1, 0, $edge)[$int % 3] $op $int)",
        "($int << $bits)",
        "($int >> $bits)",
        "($int << ($int & 63))",
        "($int >> $int % 70)",
        "($int ** $few)",
        "(-$int)",
        "(~$int)",
        "abs($int)",
        "min($int, $int)",
        "max($int, $int)",
        "divmod($int, $divisor)[$bool]",
        "pow($int, $few, $modulus)",
        "($int).bit_length()",
        "($int if $bool else $int)",
        "($int or $int)",
        "($int and $int)",
        "(?int := $int)",
        "($bool + $int)",
        "int($float)",
        "round($float)",
        "len($str)",
        "ord(($str + 'z')[-($int & 1)])",
        "$str.find($str)",
        "len($ints)",
        "sum($ints)",
        "max($ints, default=$int)",
        "?ints[$int]",
        "?ints[$step]",
        "?ints.pop()",
        "(?ints.append($int) or $int)",
        "sum($bools)",
        "sum($iter)",
        "sum($$int for ^int#i in $iter if $$bool)",
        "sum(#i $op #j for ^int#i in $iter for ^int#j in range($few))",
        "min(($$int for ^int#i in $iter), default=$int)",
        "max($generator($int))",
        "next(iter($iter), $int)",
        "?table.get($int, $int)",
        "?table.setdefault($int & 7, $int)",
        "?table.pop($int & 7, $int)",
        "len($table)",
        "len($set)",
        "hash(frozenset(?set))",
        "len({frozenset(?set#s), frozenset(#s | $set)})",
        "$pair[0]",
        "hash(($int & $mask, $few))",
        "$obj.n",
        "$obj.get($int)",
        "?obj.bump($int)",
        "?obj.bump(k=$int)",
        "Base_N.get($obj, $int)",
        "($obj + $int)",
        "($int + $obj)",
        "getattr(?obj, 'n' if $bool else 'scale')",
        "(?link#a.n if #a is not None else $int)",
        "(?any#a if isinstance(#a, int) else $int)",
        "(?any#a if type(#a) is int else $int)",
        "$fn($int)",
        "$function($int, $int)",
        "$function($int, $int)",
        "$function($int)",
        "$function(b=$int, a=$int)",
        "$function(*$pair[:1])",
    ],
    "divisor": ["($int | 1)", "$modulus", "($int or 3)", "(($int & 255) + 1)", "$int"],
    "bool": [
        "($int $cmp $int)",
        "(?int $cmp $edge)",
        "(?int $cmp ?int)",
        "($int $cmp $int $cmp $int)",
        "($int & 1 == 0)",
        "!bool",
        "(not $bool)",
        "(not $int)",
        "($bool and $bool)",
        "($bool or $bool)",
        "($bool ^ $bool)",
        "($float $cmp $float)",
        "($int $cmp $float)",
        "(not $float < $float)",
        "($str $cmp $str)",
        "($str in $str)",
        "($int in $ints)",
        "($int in range($int, $int, $step))",
        "($int in $table)",
        "($key in $record)",
        "($int & 63 in $set)",
        "($ints $cmp $ints)",
        "(?ints is ?ints)",
        "(?obj is ?link)",
        "($any is None)",
        "($any == $any)",
        "bool($any)",
        "bool($obj)",
        "isinstance($any, $type)",
        "isinstance($link, $class)",
        "hasattr(?obj, 'extra')",
        "any($$bool for ^int#i in $iter)",
        "all($bools)",
    ],
    "float": [
        "($float $fop $float)",
        "!float",
        "($float $fop $int)",
        "($int $fop $float)",
        "($int / $divisor)",
        "($float / ($float or 2.0))",
        "($float $div $divisor)",
        "($float $div $float)",
        "float($int)",
        "(-$float)",
        "abs($float)",
        "min($float, $float)",
        "max($float, $int)",
        "round($float, $few)",
        "sum($floats)",
        "sum(($$float for ^int#i in $iter), 0.0)",
        "($float if $bool else $float)",
        "($float if $bool else $int)",
    ],
    "str": [
        "($str + $str)",
        "str($int)",
        "repr($any)",
        "f'{$int:x}{$float}'",
        "f'{$str:>4}{$bool}'",
        "('%s,%d' % ($any, $int))",
        "($str * $few)",
        "$str[$few:]",
        "$str[::$step]",
        "($str + 'q')[-1]",
        "chr($int & 0x3FF | 64)",
        "$str.upper()",
        "$str.replace('a', $str)",
        "$str.join([$str, $str])",
        "$str.join($$str for ^int#i in $iter)",
        "repr($str.split($str or None))",
        "type($any).__name__",
        "($str if $bool else $str)",
    ],
    "any": [
        "($any if $bool else $any)",
        "!any",
        "$int",
        "$float",
        "$str",
        "$pair",
        "$ints",
        "$link",
        "($any $fop $any)",
        "($any or $any)",
        "($any and $any)",
        "$pair[$bool]",
        "?record.get($key)",
        "Whole_N($int & $mask)",
        "getattr(?obj, 'extra', $any)",
    ],
    "ints": [
        "(?ints if $bool else ?ints)",
        "!ints",
        "[$int, $int]",
        "[$$int for ^int#i in $iter]",
        "[$$int for ^int#i in $iter if $$bool]",
        "[*$ints, $int]",
        "($ints + $ints)",
        "$ints[::$step]",
        "$ints[$step:$int]",
        "sorted($ints)",
        "sorted($ints, key=$fn)",
        "list($iter)",
        "list($set)",
        "[?ints, ?ints][$bool]",
        "Stack_N(?ints)",
    ],
    "floats": ["(?floats if $bool else ?floats)", "[$$float for ^int#i in $iter]", "($floats + $ints)", "$floats[:]"],
    "bools": ["(?bools if $bool else ?bools)", "[$$bool for ^int#i in $iter]", "($bools * 2)", "$bools[::$step]"],
    "anys": ["[$any, $any]", "?ints", "?floats", "?bools", "list($pair)", "[*$floats, *$bools]", "$anys[::-1]"],
    "table": ["(?table if $bool else ?table)", "{#i: $$int for ^int#i in $iter}", "{**$table, $int: $int}"],
    "record": ["(?record if $bool else ?record)", "dict(a=$int, c=$any)", "{**$record, $key: $int}", "?record.copy()"],
    "set": ["($set | $set)", "($set - $set)", "($set ^ $set)", "{$$int & $mask for ^int#i in $iter}"],
    "pair": ["($int, $any)", "divmod($int, $divisor)", "($pair if $bool else $pair)", "($int, $pair[1])"],
    "obj": ["(?obj if $bool else ?obj)", "$class($int)", "type(?obj)($int)", "(?link or ?obj)"],
    "link": ["($obj if $bool else None)", "!link", "(?link#a and #a.link)"],
    "fn": [
        "(lambda ^int#k: $$int)",
        "(lambda ^int#k, ^int#d=$int: $$int)",
        "$function",
        "?obj.get",
        "?obj.bump",
        "($fn if $bool else $fn)",
    ],
    "iter": [
        "range($few)",
        "range($int % 6)",
        "range($edge#e - 2, #e + 3)",
        "range($edge#e + 2, #e - 3, -1)",
        "range(?int#a, #a + 4 * $step#s, #s)",
        "range(0, $edge#e * 3, #e)",
        "reversed(range($few))",
        "?ints",
        "?ints",
        "reversed(?ints)",
        "?table",
        "?table.values()",
        "?set",
        "($int, $int)",
        "($$int for ^int#i in $iter)",
        "map($fn, $iter)",
        "filter($fn, $iter)",
        "$generator($int)",
        "$generator($int)",
    ],
}

# Those before the first empty string are in every program.
SIMPLE = [
    "?int = $int",
    "!int $op= $int",
    "",
    "!int = $int",
    "?int += $step",
    "?int $div= $divisor",
    "?int#a = (#a * $edge + $int) & $mask",
    "?int#a = (#a * #a + $int) % $modulus",
    "?int#a = (#a * ?int + $int) % $large",
    "?int#a ^= #a << $bits & $mask",
    "?int#a, ?int#b = #b, #a + #b",
    "!int, !int = $int, $int",
    "!int = !int = $int",
    "?int, ?any = $pair",
    "?int, *?ints = $ints",
    "!bool = $bool",
    "!float = $float",
    "!float $fop= $float",
    "!float = $int",
    "?str = $str",
    "?str += $str",
    "?str#a = #a[-3:] + $str",
    "!any = $any",
    "!any $fop= $any",
    "!ints = $ints",
    "!ints = ?ints",
    "?ints.append($int)",
    "?ints += [$int]",
    "?ints.insert($step, $int)",
    "?ints.reverse()",
    "?ints.sort()",
    "?ints[$few:$few] = $ints",
    "?ints[:] = [$int]",
    "del ?ints[$step]",
    "?floats = $floats",
    "?floats.append($float)",
    "?floats.extend($anys)",
    "?bools = $bools",
    "?bools.append($bool)",
    "?bools[0] = $any",
    "?anys = $anys",
    "?anys.append($any)",
    "?table = $table",
    "?table[$int] = $int",
    "?table#t[?int#k] = #t.get(#k, 0) + $int",
    "?table.update($table)",
    "del ?table[$int & 3]",
    "?record = $record",
    "?record[$str] = $any",
    "?record.update(b=$any)",
    "?record.pop('b', None)",
    "?set = $set",
    "?set.add($int & $mask)",
    "?set.discard($int & 63)",
    "?pair = $pair",
    "?obj = $obj",
    "!link = $link",
    "?obj.bump($int)",
    "?obj.get = $fn",
    "$class.get = lambda _, k: k $op $int",
    "$class.bump = Base_N.get",
    "setattr(?obj, 'v' if $bool else 'x', $float)",
    "del ?obj.v",
    "?fn = $fn",
    "$function = $function",
    "$function = lambda a, b=1: a $op $int",
    "$function($int, $int)",
    "assert $bool or $bool, $int",
    "log_N.append(repr($int))",
    "log_N.append(repr($any))",
]

COMPOUND = [
    "for ^int#i in $iter:\n $loop",
    "if $bool:\n $block\nelse:\n $block",
    "",
    "if $bool:\n $block",
    "if ?int#a < $edge:\n $block\nelif #a > $edge:\n $block",
    "if 0 <= ?int#a < $edge:\n !int = #a $op $edge\n $block",
    "if $bool:\n raise $error($int)",
    "if $bool and $bool:\n del ?int",
    "for ?int in $iter:\n $loop\nelse:\n $block",
    "for ^int#i in range($few):\n ?int#a = #a $op $$int\n !int $op= #a $op $$int\n ?int#b = #b * $step + #a",
    "^int#i = $edge#e - 3\nwhile #i < #e + 2:\n #i += 1\n $loop",
    # What only grows by a constant is a counter, unless the steps are long.
    "^int#a = $few\nfor _ in range(5):\n #a $sign= $edge\n ?int += #a",
    "^int#a = 0\nfor _ in range(70):\n #a $sign= 1 << 56\n$block\n?int ^= #a",
    "^int#i = $int % 7\nwhile #i:\n #i -= 1\n $loop",
    "^int#i = 1\nwhile #i < $edge:\n #i = #i * 4099 + 1\n $loop",
    "^int#i = abs($int)\nwhile #i > 0:\n #i >>= 17\n $loop",
    "for ^int#i in range(len(?ints#a)):\n ?int += #a[#i]\n $loop\n #a[#i] = $$int",
    "^int#i = 0\nwhile #i < len(?ints#a):\n $block\n ?int ^= #a[#i]\n #i += 2",
    "for ^int#i in ?ints#a:\n if len(#a) < 7 and $$bool:\n  #a.append($$int)\n $loop",
    "for ^int#i in ?ints#a:\n if $$bool:\n  #a.pop()\n $loop",
    # A load that looks invariant, and a store that may reach it by another name.
    "for ^int#i in range($few):\n ?int += !int#p\n !int = $$int\n ?int -= #p",
    "for ^int#i in range($few):\n ?int += ?ints#a[0] + len(#a)\n ?ints.insert(0, $$int)\n ?int ^= #a[0]",
    "for ^int#i in range($few):\n ?int += ?obj#a.n\n ?obj.n += $$int\n ?int ^= #a.n",
    "for ^int#i in range($few):\n ?int += ?obj#a.items[-1]\n ?obj.items = [$$int]\n ?int ^= #a.items[-1]",
    "for ^int#i in range($few):\n ?int += !int#p\n $function(#i)\n ?int ^= #p",
    "for ^int#i in range($few):\n ?int += ?table#a.get(1, 0)\n ?table[#i] = $$int\n ?int ^= len(#a)",
    "for ^int#i in range($few):\n ?float += ?floats#a[0]\n ?floats[0] = $$float\n ?float -= #a[0]",
    "for ^int#i, ^float#x in enumerate(?floats):\n $loop",
    "for ^int#i, ^bool#b in zip($iter, ?bools):\n $loop",
    "for ^int#k, ^int#v in ?table.items():\n $loop",
    "for ^any#v in $anys:\n $loop",
    "for ^str#c in $str[:4]:\n $loop",
    "for ^int#i in closing_N($few):\n $loop",
    "^link#o = $link\nfor _ in range(3):\n if #o is None:\n  break\n ?int += #o.n\n $block\n #o = #o.link",
    "if isinstance(?any#a, int):\n $block\n ?int = #a + 1\nelif isinstance(#a, float):\n ?any = #a * 2",
    "if ?link#a is not None:\n $block\n ?int = #a.get($int)",
    "match $any:\n case int(^int#i) if $$bool:\n  $block\n case (#i, _) | [#i, _, _]:\n  ?any = #i",
    "match $any:\n case None | 'a':\n  $block\n case float() | bool():\n  $block",
    "match $int & 3:\n case 0:\n  $block\n case 1 | 2:\n  $block",
    "try:\n $block\nexcept $caught as e:\n log_N.append(repr(e))\n $block",
    "try:\n $block\nexcept $caught:\n $block\nelse:\n $block",
    "try:\n ?int = $int\n ?int = $int // ($int & 1)\n ?int = $int\nexcept ZeroDivisionError:\n $block",
    "try:\n $block\nfinally:\n $block",
    "with ?obj as ^int#i:\n $block",
    "def ^name#f(^int#k):\n $closure\n?int = #f($int) + #f($int)",
    "def ^name#f(^int#k):\n $closure\n?fn = #f",
    "def ^name#f(^int#n, ^int#k):\n return #k if #n <= 0 else #f(#n - 1, $$int) $op $$int\n?int = #f($few, $int)",
    "^name#f = [lambda: $$int + #i for ^int#i in range(3)]\n?int += 1\n?int = #f[0]() + #f[2]()",
    "^name#g = $generator($int)\n?int = next(#g, 0)\n$block\n?int = #g.send($int)",
    "^name#g = $generator($int)\nnext(#g, 0)\n?int = #g.throw($error($int))",
    # A generator that could be fused: paused, left early, failing, or changing what its consumer reads.
    "^name#g = ($$int for ^int#i in $iter)\n?int = next(#g, 0)\n$block\n?int = next(#g, 1) + sum(#g)",
    "for ^int#i in $generator($int):\n $loop\n if $$bool:\n  break",
    "try:\n ?int = sum($$int // (#i & 3) for ^int#i in $iter)\nexcept ZeroDivisionError:\n $block",
    "for ^int#i in (?int#a + k for k in range($few)):\n #a = $$int\n $loop",
    # Short lists that are made in a loop, and then grow.
    "for ^int#i in range($few):\n ?ints#a = [#i, $$int]\n #a += [#i] * $few\n !ints = #a\n $loop",
    "for ^int#x, ^int#y in ((0, $step), ($edge, 1), (-1, $edge)):\n ?int += #x * #y\n $loop",
    "^name#g = iter($iter)\nfor ^int#i in #g:\n $loop\n ?int += next(#g, 5)",
]

# An object goes where inference cannot follow it, and is changed there.
REFLECTIVE = [
    "?int = hide_N($int)",
    "?any = hide_N($any)",
    "hide_N(?ints).append($any)",
    "hide_N([?floats])[0][0] = $int",
    "hide_N((?bools, 1))[0].insert(0, $int)",
    "hide_N(?table)[0] = $float",
    "hide_N(?record)['a'] = $str",
    "hide_N(?set).add($int & 7)",
    "hide_N(?obj).n = $float",
    "hide_N(?obj).items.append($any)",
    "?int = hide_N(?obj).bump($int)",
    "?obj = hide_N(?obj)",
    "?ints = hide_N(?ints)",
    "setattr(?obj, hide_N('x'), $int)",
    "vars(?obj)['n'] = $int",
    "hide_N($class).scale = $float",
    "hide_N($class).get = lambda _, k: 0.5",
    "hide_N($function).__defaults__ = (1.5,)",
    "?int = hide_N($function)($float)",
    "?int = hide_N($fn)($int)",
    "?int = next(hide_N($generator($int)), 0)",
    "?int = hide_N(lambda ^int#k: $$int)($int)",
]
IN_LOOP = ["if $bool:\n break", "if $bool:\n continue"]
IN_FUNCTION = ["if $bool:\n return $int"]
IN_GENERATOR = ["yield $int", "yield $int", "?int = (yield $int) or $int", "yield from $iter"]

BASE_CLASS = """\
class Base_N:
 scale = $few
 def __init__(self, n):
  self.n = n
  self.x = 0.5
  self.v = None
  self.items = [n, 1]
  self.link = None
 def __repr__(self):
  return f'{type(self).__name__}({self.n!r}, {self.x!r}, {self.items!r}, {self.link is None})'
 def get(self, k):
  return self.n $op k * self.scale
 def bump(self, k):
  self.n = (self.n $op k) $div $modulus
  return self.n
 @property
 def half(self):
  return self.n >> 1
 @half.setter
 def half(self, k):
  self.n = k * 2
 def __add__(self, k):
  return self.bump(k)
 def __radd__(self, k):
  return k - self.n
 def __enter__(self):
  self.n += 1
  return self.n
 def __exit__(self, kind, error, traceback):
  self.items.append(int(kind is None))
  return self.n & 1
"""

# The heads of methods that `Sub_N` may have, with what each returns.
OVERRIDES = {
    "get(self, k)": "$int",
    "bump(self, k)": "super().bump($int)",
    "__add__(self, k)": "$int",
    "__radd__(self, k)": "$int",
    "__bool__(self)": "bool($bool)",
    "__eq__(self, k)": "$bool",
}

# Definitions that a program has if it names them.
HELPERS = {
    # The loop never runs, but for all that inference knows it may give anything.
    "hide_N": """\
def hide_N(x):
 for name in sys.argv[1:]:
  x = getattr(x, name) if name.isalpha() else x(x, name)
 return x
""",
    "closing_N": """\
def closing_N(n):
 try:
  yield from range(n)
 finally:
  log_N.append('closed')
""",
    "Whole_N": """\
class Whole_N(int):
 def __add__(self, k):
  return 1.5
 def __radd__(self, k):
  return Whole_N(3)
 def __lt__(self, k):
  return True
""",
    "Stack_N": """\
class Stack_N(list):
 def __getitem__(self, k):
  return 5
 def append(self, k):
  self.insert(0, k)
""",
}
