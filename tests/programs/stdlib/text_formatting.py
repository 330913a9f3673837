import difflib
import html
import string
import textwrap
from html.parser import HTMLParser


class Percent(string.Template):
    delimiter = "%"


print(string.capwords("ab  cd"), string.Template("$a ${b}c $$").substitute({"a": 1}, b=2), Percent("%a %b").safe_substitute(a=1))
formatter = string.Formatter()
print(list(formatter.parse("a{{{0.x[1]!r:>{w}}}}")), formatter.format("{0[k]:>{1}} {n!r}", {"k": "v"}, 3, n="x"))
for template in ("{", "{0[}", "{0.}"):
    try:
        formatter.format(template, 1)
    except ValueError as error:
        print(error)

print(textwrap.wrap("A well-known sentence, with unbreakableword.", 12), textwrap.shorten("one two three", 12))
print(textwrap.indent(textwrap.dedent("  a\n\n    b"), "> "))
print(list(difflib.unified_diff(["a", "b"], ["a", "c"], lineterm="")), difflib.get_close_matches("appel", ["apple", "x"]))
print(list(difflib.ndiff(["one two"], ["one too"])))


class Printer(HTMLParser):
    def handle_starttag(self, tag, attrs):
        print(tag, attrs)

    def handle_data(self, data):
        print(ascii(data))


print(html.escape("<'&'>"), ascii(html.unescape("&eacute;&#x41;&notit;&#128;")))
Printer().feed('<A href="x?a=1&amp;b" hidden>t&lt;</a><!-- c --><script>a<b</script>')
