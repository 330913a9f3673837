"""The document type: its declarations, and the entities and default attributes that they give."""

import re
from typing import Any, NoReturn

from . import errors, model
from ._source import NAME, SPACE, Fault, Source, Unfinished, with_newlines

PREDEFINED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}

_PLAIN = re.compile("[^&<]*")
_NOT_REFERENCE = re.compile("[^&]*")
_TYPES = ("CDATA", "ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS")
# As in Expat, entities may multiply a document by 100, once they have given 8 MiB.
_FREE_EXPANSION = 8 << 20
_MAX_AMPLIFICATION = 100


def reject(source: Source) -> NoReturn:
    if source.at >= len(source.text):
        raise Unfinished
    raise Fault(errors.XML_ERROR_SYNTAX, source.at)


def spaced_name(source: Source) -> str:
    source.matched(SPACE)
    if NAME.match(source.text, source.at) is None:
        reject(source)
    name = source.name()
    source.matched(SPACE)
    return name


def identifiers(source: Source) -> tuple[str | None, str | None]:
    """The system and public identifiers, if they come next."""
    system = public = None
    if source.takes("PUBLIC"):
        source.matched(SPACE)
        public = " ".join(source.quoted().split())
    elif not source.takes("SYSTEM"):
        return None, None
    source.matched(SPACE)
    if public is None or not source.text.startswith(">", source.at):
        system = source.quoted()
    source.matched(SPACE)
    return system, public


def _close(source: Source) -> None:
    source.matched(SPACE)
    if not source.takes(">"):
        reject(source)


def _content_model(source: Source) -> tuple[Any, ...]:
    source.matched(SPACE)
    name, kind, parts = None, model.XML_CTYPE_SEQ, []
    if source.takes("("):
        source.matched(SPACE)
        if source.takes("#PCDATA"):
            kind = model.XML_CTYPE_MIXED
        else:
            parts.append(_content_model(source))
        source.matched(SPACE)
        while not source.takes(")"):
            if source.takes("|"):
                kind = kind if kind == model.XML_CTYPE_MIXED else model.XML_CTYPE_CHOICE
            elif not source.takes(","):
                reject(source)
            parts.append(_content_model(source))
            source.matched(SPACE)
    else:
        name, kind = source.name(), model.XML_CTYPE_NAME
    quantity = 1 if source.takes("?") else 2 if source.takes("*") else 3 if source.takes("+") else 0
    return kind, quantity, name, tuple(parts)


class Doctype:
    def __init__(self, parser: Any) -> None:
        self.parser = parser
        self.entities: dict[str, tuple[Any, Any, Any, Any]] = {}
        """The value, the system and public identifiers, and the notation."""
        self.attributes: dict[str, dict[str, tuple[bool, str | None]]] = {}
        """For each element and attribute: whether its spaces are kept, and its default."""
        self.open: list[str] = []
        self.expanded = 0
        self.is_whole = True
        """False if some declarations are in a place that is not read."""

    def enter(self, name: str, at: int) -> Source:
        if name in self.open:
            raise Fault(errors.XML_ERROR_RECURSIVE_ENTITY_REF, at)
        value = self.entities[name][0]
        self.expanded += len(value)
        if self.expanded > max(_FREE_EXPANSION, _MAX_AMPLIFICATION * self.parser._document.size):
            raise Fault(errors.XML_ERROR_AMPLIFICATION_LIMIT_BREACH, at)
        self.open.append(name)
        return Source(value)

    def attribute_value(self, source: Source, tag: int) -> str:
        start = source.at + 1
        try:
            written = source.quoted()
        except Unfinished:
            if source.text.find("<", start) < 0:
                raise
            raise Fault(errors.XML_ERROR_INVALID_TOKEN, source.text.find("<", start)) from None
        try:
            return self.replaced(Source(written), tag - start)
        except Fault as fault:
            fault.at += start
            raise
        except Unfinished:
            raise Fault(errors.XML_ERROR_INVALID_TOKEN, source.at - 1) from None

    def replaced(self, source: Source, tag: int) -> str:
        value = ""
        while True:
            value += with_newlines(source.matched(_PLAIN)).replace("\n", " ").replace("\t", " ")
            start = source.at
            if start == len(source.text):
                return value
            source.expect("&")
            if source.takes("#"):
                value += source.character()
                continue
            name = source.name()
            source.expect(";")
            if name in PREDEFINED:
                value += PREDEFINED[name]
            elif name not in self.entities:
                if self.is_whole:
                    raise Fault(errors.XML_ERROR_UNDEFINED_ENTITY, tag)
            elif self.entities[name][0] is None:
                raise Fault(errors.XML_ERROR_ATTRIBUTE_EXTERNAL_ENTITY_REF, start)
            else:
                value += self.replaced(self.enter(name, start), tag)
                self.open.pop()

    def complete(self, element: str, attributes: dict[str, str]) -> None:
        for name, (keeps_spaces, default) in self.attributes.get(element, {}).items():
            value = attributes.get(name, None if self.parser.specified_attributes else default)
            if value is not None:
                attributes[name] = value if keeps_spaces else " ".join([word for word in value.split(" ") if word])

    def declare(self, source: Source) -> None:
        """Reads what follows `<!`."""
        if source.takes("ENTITY"):
            self.declare_entity(source)
        elif source.takes("ATTLIST"):
            self.declare_attributes(source)
        elif source.takes("ELEMENT"):
            name = spaced_name(source)
            kind = model.XML_CTYPE_EMPTY if source.takes("EMPTY") else model.XML_CTYPE_ANY if source.takes("ANY") else 0
            content = (kind, 0, None, ()) if kind else _content_model(source)
            _close(source)
            self.parser._tell(self.parser.ElementDeclHandler, source, name, content)
        elif source.takes("NOTATION"):
            name, (system, public) = spaced_name(source), identifiers(source)
            _close(source)
            self.parser._tell(self.parser.NotationDeclHandler, source, name, self.parser._base, system, public)
        else:
            raise Fault(errors.XML_ERROR_SYNTAX, source.at - 2)

    def declare_entity(self, source: Source) -> None:
        source.matched(SPACE)
        is_parameter = int(source.takes("%"))
        name, (system, public) = spaced_name(source), identifiers(source)
        value = _with_characters(source) if system is None else None
        notation = spaced_name(source) if system is not None and source.takes("NDATA") else None
        _close(source)
        parser, key = self.parser, "%" * is_parameter + name
        if key in self.entities or key in PREDEFINED:
            parser._tell(None, source)
            return
        self.entities[key] = (value, system, public, notation)
        if notation is not None and parser.UnparsedEntityDeclHandler is not None:
            parser._tell(parser.UnparsedEntityDeclHandler, source, name, parser._base, system, public, notation)
        else:
            details = (name, is_parameter, value, parser._base, system, public, notation)
            parser._tell(parser.EntityDeclHandler, source, *details)

    def declare_attributes(self, source: Source) -> None:
        element = spaced_name(source)
        found = []
        while not source.takes(">"):
            name, start = spaced_name(source), source.at
            kind = "" if source.text.startswith("(", start) else spaced_name(source)
            if kind in ("", "NOTATION"):
                kind += "".join(source.until(")").split()) + ")"
            elif kind not in _TYPES:
                raise Fault(errors.XML_ERROR_SYNTAX, start)
            source.matched(SPACE)
            default, is_required = None, source.takes("#REQUIRED")
            if not is_required and not source.takes("#IMPLIED"):
                is_required = source.takes("#FIXED")
                source.matched(SPACE)
                default = self.attribute_value(source, source.at)
            source.matched(SPACE)
            found.append((name, kind, default, int(is_required)))
        handler = self.parser.AttlistDeclHandler
        for details in found:
            self.attributes.setdefault(element, {}).setdefault(details[0], (details[1] == "CDATA", details[2]))
            if handler is not None:
                handler(element, *details)
        if handler is None:
            self.parser._tell(None, source)


def _with_characters(source: Source) -> str:
    """An entity's value. References to other entities wait until it is used."""
    start, inner, value = source.at + 1, Source(source.quoted()), ""
    try:
        while True:
            value += with_newlines(inner.matched(_NOT_REFERENCE))
            if inner.at == len(inner.text):
                return value
            inner.expect("&")
            value += inner.character() if inner.takes("#") else "&"
    except Fault as fault:
        fault.at += start
        raise
    except Unfinished:
        raise Fault(errors.XML_ERROR_INVALID_TOKEN, source.at - 1) from None
