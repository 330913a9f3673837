"""Parses the expressions that literals and annotations are made of. It reads data, and is no `eval`."""

from typing import Any, NoReturn

MAX_DEPTH = 200
_ESCAPES = "\\'\"abfnrtv"
_ESCAPED = "\\'\"\a\b\f\n\r\t\v"
_DOUBLE_OPERATORS = ("**", "//", "<<", ">>", "==", "!=", "<=", ">=")
_OPERATORS = (*_DOUBLE_OPERATORS, "+", "-", "*", "/", "%", "@", "&", "|", "^", "<", ">", "and", "or", "in", "is")
_RESERVED = (
    "and as assert async await break class continue def del elif else except finally for from global if import in is "
    "lambda nonlocal not or pass raise return try while with yield"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Node:
    """`kind` is the name of the class in CPython's `ast`. `text` is a name, a keyword or an operator."""

    def __init__(self, kind: str, line: int, text: str, parts: list[Node]) -> None:
        self.kind = kind
        self.line = line
        self.text = text
        self.parts = parts
        self.value: Any = None


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.at = 0
        self.line = 1
        # Where each open bracket is.
        self.open: list[int] = []

    def fail(self, message: str = "invalid syntax", at: int = -1) -> NoReturn:
        at = self.at if at < 0 else at
        if message == "invalid syntax" and self.open and self.at >= len(self.source):
            at = self.open[-1]
            message = f"'{self.source[at]}' was never closed"
        line, start = self.source.count("\n", 0, at), self.source.rfind("\n", 0, at) + 1
        raise SyntaxError(message, ("<unknown>", line + 1, at - start + 1, self.source.split("\n")[line]))

    def skip(self, newlines: bool) -> None:
        source = self.source
        while self.at < len(source):
            letter = source[self.at]
            if letter == "#":
                end = source.find("\n", self.at)
                self.at = len(source) if end < 0 else end
            elif (letter == "\n" and newlines) or source.startswith("\\\n", self.at):
                self.at += 1 if letter == "\n" else 2
                self.line += 1
            elif letter in " \t\f":
                self.at += 1
            else:
                return

    def peek(self) -> str:
        """The next word or operator, or the first character of anything else. Empty at the end."""
        self.skip(len(self.open) > 0)
        source, end = self.source, self.at
        while end < len(source) and (source[end].isalnum() or source[end] == "_"):
            end += 1
        if end > self.at:
            return source[self.at : end]
        return source[end : end + 2] if source[end : end + 2] in _DOUBLE_OPERATORS else source[end : end + 1]

    def accept(self, token: str) -> bool:
        is_next = self.peek() == token
        self.at += len(token) if is_next else 0
        return is_next

    def node(self, kind: str, text: str, parts: list[Node]) -> Node:
        return Node(kind, parts[0].line if parts else self.line, text, parts)

    def constant(self, value: Any) -> Node:
        node = self.node("Constant", "", [])
        node.value = value
        return node

    def whole(self) -> Node:
        self.skip(True)
        parts = [self.item()]
        has_comma = False
        while self.accept(","):
            has_comma = True
            if self.peek() != "" and self.peek() != "\n":
                parts.append(self.item())
        self.skip(True)
        if self.at < len(self.source):
            letter = self.source[self.at]
            self.fail(f"unmatched '{letter}'" if letter in ")]}" else "invalid syntax")
        return self.node("Tuple", "", parts) if has_comma else parts[0]

    def item(self) -> Node:
        return self.node("Starred", "", [self.expression()]) if self.accept("*") else self.expression()

    def expression(self) -> Node:
        """Operators all bind alike: the only ones that have a meaning here are never mixed."""
        node = self.signed()
        while (operator := self.peek()) in _OPERATORS:
            self.accept(operator)
            kind = "BoolOp" if operator in ("and", "or") else "BinOp"
            if operator in ("==", "!=", "<=", ">=", "<", ">", "in", "is"):
                kind = "Compare"
            node = self.node(kind, operator, [node, self.signed()])
        return node

    def signed(self) -> Node:
        signs = []
        while (sign := self.peek()) in ("+", "-", "~", "not"):
            self.accept(sign)
            signs.append(sign)
        node = self.primary()
        for sign in reversed(signs):
            node = self.node("UnaryOp", sign, [node])
        return node

    def primary(self) -> Node:
        node = self.atom()
        while True:
            if self.accept("."):
                node = self.node("Attribute", self.name(), [node])
            elif self.peek() == "(":
                node = self.node("Call", "", [node, *self.bracketed()[0]])
            elif self.peek() == "[":
                parts, has_comma = self.bracketed()
                if not parts:
                    self.fail()
                is_tuple = has_comma or parts[0].kind == "Starred"
                node = self.node("Subscript", "", [node, self.node("Tuple", "", parts) if is_tuple else parts[0]])
            else:
                return node

    def name(self) -> str:
        word = self.peek()
        if not word.isidentifier() or word in _RESERVED.split():
            self.fail()
        self.accept(word)
        return word

    def bracketed(self) -> tuple[list[Node], bool]:
        """The items up to the closing bracket, and whether there is a comma."""
        opener = self.source[self.at]
        self.open.append(self.at)
        if len(self.open) > MAX_DEPTH:
            self.fail("too many nested parentheses")
        self.at += 1
        parts: list[Node] = []
        has_comma = False
        while not self.accept(_CLOSERS[opener]):
            if self.peek() in (")", "]", "}"):
                self.fail(f"closing parenthesis '{self.peek()}' does not match opening parenthesis '{opener}'")
            part = self.item()
            if opener == "{" and self.accept(":"):
                part = self.node("Pair", "", [part, self.expression()])
            elif opener == "(" and part.kind == "Name" and self.accept("="):
                part = self.node("keyword", part.text, [self.expression()])
            parts.append(part)
            if self.accept(","):
                has_comma = True
            elif self.peek() not in (")", "]", "}"):
                is_word = self.peek()[:1].isalnum()
                self.fail("invalid syntax. Perhaps you forgot a comma?" if is_word else "invalid syntax")
        self.open.pop()
        return parts, has_comma

    def atom(self) -> Node:
        token = self.peek()
        if token in _CLOSERS:
            parts, has_comma = self.bracketed()
            pairs = len([part for part in parts if part.kind == "Pair"])
            if 0 < pairs < len(parts) or "keyword" in [part.kind for part in parts]:
                self.fail()
            if token == "(":
                return self.node("Tuple", "", parts) if has_comma or not parts else parts[0]
            return self.node("List" if token == "[" else "Dict" if pairs == len(parts) else "Set", "", parts)
        if self.is_at_string():
            return self.strings()
        if self.source.startswith("...", self.at):
            self.at += 3
            return self.constant(...)
        if "0" <= token[:1] <= "9" or (token == "." and "0" <= self.source[self.at + 1 : self.at + 2] <= "9"):
            return self.constant(self.number())
        word = self.name()
        if word == "None" or word == "True" or word == "False":
            return self.constant(None if word == "None" else word == "True")
        return self.node("Name", word, [])

    def number(self) -> Any:
        source, start = self.source, self.at
        is_decimal = source[start : start + 2].lower() not in ("0x", "0o", "0b")
        while self.at < len(source):
            letter = source[self.at]
            is_sign = is_decimal and letter in "+-" and source[self.at - 1] in "eE"
            if not (letter.isalnum() or letter == "_" or is_sign or (letter == "." and is_decimal)):
                break
            self.at += 1
        text = source[start : self.at].lower()
        try:
            if is_decimal and text.endswith("j"):
                return complex(0, float(text[:-1]))
            return float(text) if is_decimal and ("." in text or "e" in text) else int(text, 0)
        except ValueError:
            pass
        if text.isdigit() and text[0] == "0":
            refusal = "leading zeros in decimal integer literals are not permitted"
            self.fail(refusal + "; use an 0o prefix for octal integers", start)
        base = "decimal" if is_decimal else {"x": "hexadecimal", "o": "octal", "b": "binary"}[text[1]]
        self.fail("invalid syntax" if text.count(".") > 1 else f"invalid {base} literal", start)

    def is_at_string(self) -> bool:
        token = self.peek()
        length = len(token) if token.lower() in ("r", "u", "b", "br", "rb", "f", "fr", "rf") else 0
        return self.source[self.at + length : self.at + length + 1] in ("'", '"')

    def strings(self) -> Node:
        prefixes: list[str] = []
        text = ""
        while self.is_at_string():
            prefix = self.peek() if self.peek().isalpha() else ""
            self.at += len(prefix)
            prefixes.append(prefix.lower())
            text += self.string(prefix.lower())
        binary = len([prefix for prefix in prefixes if "b" in prefix])
        if 0 < binary < len(prefixes):
            self.fail("cannot mix bytes and nonbytes literals")
        if "f" in "".join(prefixes):
            return self.node("JoinedStr", "", [])
        return self.constant(text.encode("latin-1") if binary else text)

    def string(self, prefix: str) -> str:
        source, start = self.source, self.at
        quote = source[start] * 3 if source.startswith(source[start] * 3, start) else source[start]
        self.at += len(quote)
        pieces = []
        while not source.startswith(quote, self.at):
            letter = source[self.at : self.at + 1]
            if not letter or (letter == "\n" and len(quote) == 1):
                kind = "string" if len(quote) == 1 else "triple-quoted string"
                self.fail(f"unterminated {kind} literal (detected at line {self.line})", start)
            if letter > "\x7f" and "b" in prefix:
                self.fail("bytes can only contain ASCII literal characters", start)
            self.at += 1
            if letter == "\n":
                self.line += 1
            elif letter == "\\" and self.at < len(source):
                self.at += 1
                letter = "\\" + source[self.at - 1] if "r" in prefix else self.escape("b" in prefix)
            pieces.append(letter)
        self.at += len(quote)
        return "".join(pieces)

    def escape(self, is_bytes: bool) -> str:
        source, letter = self.source, self.source[self.at - 1]
        if letter == "\n":
            self.line += 1
            return ""
        if letter in _ESCAPES:
            return _ESCAPED[_ESCAPES.find(letter)]
        if "0" <= letter <= "7":
            while len(letter) < 3 and "0" <= source[self.at : self.at + 1] <= "7":
                letter += source[self.at]
                self.at += 1
            return chr(int(letter, 8) & (0xFF if is_bytes else 0x1FF))
        if letter == "N" and not is_bytes:
            raise NotImplementedError("a \\N escape is not supported here")
        if letter not in ("x" if is_bytes else "xuU"):
            self.at -= 1
            return "\\"
        count = 2 << "xuU".find(letter)
        digits = source[self.at : self.at + count]
        self.at += count
        if len(digits) < count or digits.strip("0123456789abcdefABCDEF") or int(digits, 16) > 0x10FFFF:
            self.fail(f"(unicode error) invalid \\{letter} escape")
        return chr(int(digits, 16))


def parse(source: str) -> Node:
    return _Parser(source.replace("\r\n", "\n").replace("\r", "\n").lstrip(" \t")).whole()
