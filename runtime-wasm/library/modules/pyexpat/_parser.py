"""Reads a document token by token, and calls the handlers. A token has no effect until all of it has arrived."""

import re
from typing import Any

from . import errors
from ._doctype import PREDEFINED, Doctype, identifiers, reject, spaced_name
from ._source import NAME, SPACE, Document, Fault, Source, Unfinished, with_newlines

_PROLOG, _SUBSET, _CONTENT, _EPILOG, _FINISHED = range(5)
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"
_CHUNK = 1 << 16

_TEXT = re.compile("[^<&\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]*")
_LINE = re.compile("\n|[^\n]+")
_WORD = re.compile("""<!DOCTYPE|"[^"]*"|'[^']*'|\\s+|[\\[>]|[^\\s\\[>]+""")
_DECLARATION = re.compile(
    r"""version\s*=\s*(["'])([-\w.]*)\1"""
    r"""(?:\s+encoding\s*=\s*(["'])([A-Za-z][-\w.]*)\3)?(?:\s+standalone\s*=\s*(["'])(yes|no)\5)?\s*"""
)


class ExpatError(Exception):
    __module__ = "xml.parsers.expat"

    code: int
    lineno: int
    offset: int


class xmlparser:
    __module__ = "pyexpat"

    AttlistDeclHandler: Any = None
    CharacterDataHandler: Any = None
    CommentHandler: Any = None
    DefaultHandler: Any = None
    DefaultHandlerExpand: Any = None
    ElementDeclHandler: Any = None
    EndCdataSectionHandler: Any = None
    EndDoctypeDeclHandler: Any = None
    EndElementHandler: Any = None
    EndNamespaceDeclHandler: Any = None
    EntityDeclHandler: Any = None
    ExternalEntityRefHandler: Any = None
    NotStandaloneHandler: Any = None
    NotationDeclHandler: Any = None
    ProcessingInstructionHandler: Any = None
    SkippedEntityHandler: Any = None
    StartCdataSectionHandler: Any = None
    StartDoctypeDeclHandler: Any = None
    StartElementHandler: Any = None
    StartNamespaceDeclHandler: Any = None
    UnparsedEntityDeclHandler: Any = None
    XmlDeclHandler: Any = None

    def __init__(self, encoding: str | None, separator: str | None, intern: Any) -> None:
        self.buffer_text: Any = False
        self.buffer_size = 8192
        self.namespace_prefixes: Any = False
        self.ordered_attributes: Any = False
        self.specified_attributes: Any = False
        self.intern = intern
        self.ErrorCode = 0
        self._document = Document(encoding)
        self._doctype = Doctype(self)
        self._separator = separator
        self._base: str | None = None
        self._defers = True
        self._phase = _PROLOG
        self._has_started = self._has_doctype = self._is_standalone = False
        self._event = 0
        """Where the token that is being read starts in the document."""
        self._token = 0
        """The same, in the text of the innermost entity."""
        self._waiting: list[str] = []
        self._elements: list[tuple[str, str, dict[Any, Any], list[Any]]] = []
        """For each open element: its name as written and as reported, the prefixes outside it, and its own."""
        self._prefixes: dict[Any, Any] = {"xml": _XML_NAMESPACE}

    def _place(self) -> Document:
        self._document.count_to(self._event)
        return self._document

    CurrentLineNumber = ErrorLineNumber = property(lambda self: self._place().line)
    CurrentColumnNumber = ErrorColumnNumber = property(lambda self: self._place().column)
    CurrentByteIndex = ErrorByteIndex = property(lambda self: self._place().bytes_before)

    def SetBase(self, base: str, /) -> None:
        self._base = base

    def GetBase(self) -> str | None:
        return self._base

    def SetParamEntityParsing(self, flag: int, /) -> int:
        """Parameter entities are never read, whatever the flag."""
        return int(not self._has_started)

    def SetReparseDeferralEnabled(self, flag: Any, /) -> None:
        """Events are never deferred, whatever the flag."""
        self._defers = bool(flag)

    def GetReparseDeferralEnabled(self) -> bool:
        return self._defers

    def ExternalEntityParserCreate(self, context: Any, encoding: Any = None, /) -> Any:
        raise NotImplementedError("parsing an external XML entity is not supported")

    def ParseFile(self, file: Any, /) -> int:
        if not hasattr(file, "read"):
            raise TypeError("argument must have 'read' attribute")
        while True:
            data = file.read(_CHUNK)
            if not isinstance(data, (bytes, bytearray)):
                raise TypeError(f"read() did not return a bytes object (type={type(data).__name__})")
            self.Parse(data, not data)
            if not data:
                return 1

    def Parse(self, data: Any, isfinal: Any = False, /) -> int:
        if not isinstance(data, (str, bytes, bytearray, memoryview)):
            raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
        if self._phase == _FINISHED:
            self.ErrorCode = errors.codes[errors.XML_ERROR_FINISHED]
        if not self.ErrorCode:
            try:
                self._document.feed(data, isfinal)
                self._read_document(bool(isfinal))
            except Fault as fault:
                self.ErrorCode, self._event = errors.codes[fault.text], fault.at
        if self.ErrorCode:
            place = self._place()
            error = ExpatError(f"{errors.messages[self.ErrorCode]}: line {place.line}, column {place.column}")
            error.code, error.lineno, error.offset = self.ErrorCode, place.line, place.column
            raise error
        self._flush()
        return 1

    def _read_document(self, is_last: bool) -> None:
        source = self._document
        try:
            while source.at < len(source.text):
                self._event = self._token = source.at
                if self._phase == _CONTENT:
                    self._read_content(source, is_last)
                else:
                    self._read_outside(source, is_last)
                self._has_started = True
        except Unfinished:
            source.at = self._event
            if is_last and source.text.startswith("<![CDATA[", source.at):
                raise Fault(errors.XML_ERROR_UNCLOSED_CDATA_SECTION, len(source.text)) from None
            if is_last:
                raise Fault(errors.XML_ERROR_UNCLOSED_TOKEN, source.at) from None
        self._event = source.at
        if is_last:
            if self._phase != _EPILOG:
                raise Fault(errors.XML_ERROR_NO_ELEMENTS, source.at)
            self._phase = _FINISHED

    def _flush(self) -> None:
        if self._waiting:
            text = "".join(self._waiting)
            self._waiting.clear()
            if self.CharacterDataHandler is not None:
                self.CharacterDataHandler(text)

    def _call(self, handler: Any, *arguments: Any) -> None:
        if handler is not None:
            self._flush()
            handler(*arguments)

    def _pass_on(self, written: str) -> None:
        self._call(self.DefaultHandlerExpand or self.DefaultHandler, written)

    def _tell(self, handler: Any, source: Source, *arguments: Any) -> None:
        """Reports the token that has just been read, to the default handler if it has none of its own."""
        if handler is None:
            self._pass_on(source.text[self._token : source.at])
        else:
            self._call(handler, *arguments)

    def _tell_text(self, text: str, written: str) -> None:
        if self.CharacterDataHandler is None:
            self._pass_on(written)
        elif self.buffer_text:
            self._waiting.append(text)
        else:
            for line in _LINE.findall(text):
                self._call(self.CharacterDataHandler, line)

    def _read_outside(self, source: Source, is_last: bool) -> None:
        start = source.at
        if source.matched(SPACE):
            if source.at == len(source.text) and source.text[-1] == "\r" and not is_last:
                raise Unfinished
            self._tell(None, source)
        elif source.takes("<?"):
            self._read_instruction(source)
        elif source.takes("<!-"):
            self._read_comment(source)
        elif self._phase == _SUBSET:
            self._read_subset(source)
        elif source.text[start] in "&\0" or not (source.text[start] in "<>" or NAME.match(source.text, start)):
            self._reject_stray(source, source.text[start] in "0123456789-.\"'[]()|,%#")
        elif source.text[start] != "<":
            source.matched(NAME)
            is_word = source.at == start or source.text[source.at : source.at + 1] in " \t\r\n>),[|%+*?"
            self._reject_stray(source, is_word)
        elif self._phase == _EPILOG:
            raise Fault(errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT, start)
        elif not source.takes("<!"):
            source.at += 1
            self._read_start(source)
        elif not self._has_doctype and source.takes("DOCTYPE"):
            self._read_doctype(source)
        else:
            raise Fault(errors.XML_ERROR_SYNTAX, start)

    def _reject_stray(self, source: Source, is_token: bool) -> None:
        if not is_token:
            raise Fault(errors.XML_ERROR_INVALID_TOKEN, source.at)
        is_late = self._phase == _EPILOG
        raise Fault(errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT if is_late else errors.XML_ERROR_SYNTAX, self._event)

    def _read_doctype(self, source: Source) -> None:
        name, (system, public) = spaced_name(source), identifiers(source)
        has_subset = source.takes("[")
        if not has_subset and not source.takes(">"):
            reject(source)
        self._has_doctype = True
        self._doctype.is_whole = system is None or self._is_standalone
        if self.StartDoctypeDeclHandler is None:
            for word in _WORD.findall(source.text, self._token, source.at):
                self._pass_on(word)
        self._call(self.StartDoctypeDeclHandler, name, system, public, int(has_subset))
        if has_subset:
            self._phase = _SUBSET
        else:
            self._call(self.EndDoctypeDeclHandler)

    def _read_subset(self, source: Source) -> None:
        if source.takes("<!"):
            self._doctype.declare(source)
        elif source.takes("%"):
            source.name()
            source.expect(";")
            self._doctype.is_whole = self._is_standalone
            self._tell(None, source)
        elif source.takes("]"):
            source.matched(SPACE)
            source.expect(">")
            self._phase = _PROLOG
            self._tell(self.EndDoctypeDeclHandler, source)
        else:
            reject(source)

    def _read_comment(self, source: Source) -> None:
        source.expect("-")
        text = source.until("--")
        source.expect(">")
        self._tell(self.CommentHandler, source, with_newlines(text))

    def _read_instruction(self, source: Source) -> None:
        target = source.name()
        if target != "xml" and target.lower() == "xml":
            source.reject()
        if source.matched(SPACE):
            start, text = source.at, source.until("?>")
        else:
            source.expect("?>")
            start, text = source.at - 2, ""
        if target != "xml":
            self._tell(self.ProcessingInstructionHandler, source, target, with_newlines(text))
            return
        if self._has_started:
            is_late = self._phase == _EPILOG
            fault = errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT if is_late else errors.XML_ERROR_MISPLACED_XML_PI
            raise Fault(fault, self._event)
        found = _DECLARATION.match(text)
        if found is None or found.end() < len(text):
            raise Fault(errors.XML_ERROR_XML_DECL, start + (0 if found is None else found.end()))
        self._is_standalone = found[6] == "yes"
        self._tell(self.XmlDeclHandler, source, found[2], found[4], int(self._is_standalone) if found[6] else -1)

    def _read_content(self, source: Source, is_last: bool) -> None:
        start, text = source.at, source.matched(_TEXT)
        if text:
            if "]]>" in text:
                raise Fault(errors.XML_ERROR_INVALID_TOKEN, start + text.index("]]>") + 2)
            if source.at == len(source.text) and text[-1] in "]\r" and not is_last:
                raise Unfinished
            self._tell_text(with_newlines(text) if source is self._document else text, text)
        elif source.takes("&"):
            self._read_reference(source)
        elif not source.takes("<"):
            source.reject()
        elif source.takes("/"):
            name = source.name()
            source.matched(SPACE)
            source.expect(">")
            if not self._elements or name != self._elements[-1][0]:
                raise Fault(errors.XML_ERROR_TAG_MISMATCH, start + 2)
            if self.EndElementHandler is None:
                self._tell(None, source)
            self._end_element()
        elif source.takes("?"):
            self._read_instruction(source)
        elif not source.takes("!"):
            self._read_start(source)
        elif source.takes("-"):
            self._read_comment(source)
        else:
            source.expect("[CDATA[")
            self._tell_section(source.until("]]>"))

    def _tell_section(self, text: str) -> None:
        if self.StartCdataSectionHandler is None:
            self._pass_on("<![CDATA[")
        self._call(self.StartCdataSectionHandler)
        if text:
            self._tell_text(with_newlines(text), text)
        if self.EndCdataSectionHandler is None:
            self._pass_on("]]>")
        self._call(self.EndCdataSectionHandler)

    def _read_reference(self, source: Source) -> None:
        start = source.at - 1
        if source.takes("#"):
            self._tell_text(source.character(), source.text[start : source.at])
            return
        name = source.name()
        source.expect(";")
        if name in PREDEFINED:
            self._tell_text(PREDEFINED[name], f"&{name};")
            return
        if name not in self._doctype.entities:
            if self._doctype.is_whole:
                raise Fault(errors.XML_ERROR_UNDEFINED_ENTITY, start)
            self._tell(self.SkippedEntityHandler, source, name, 0)
            return
        value, system, public, notation = self._doctype.entities[name]
        if notation is not None:
            raise Fault(errors.XML_ERROR_BINARY_ENTITY_REF, start)
        if value is None and self.ExternalEntityRefHandler is not None:
            self._flush()
            if not self.ExternalEntityRefHandler(name, self._base, system, public):
                raise Fault(errors.XML_ERROR_EXTERNAL_ENTITY_HANDLING, start)
        elif value is None:
            self._tell(None, source)
        elif self.DefaultHandler is not None:
            self._tell(self.SkippedEntityHandler, source, name, 0)
        else:
            self._expand(self._doctype.enter(name, start))

    def _expand(self, source: Source) -> None:
        depth = len(self._elements)
        try:
            while source.at < len(source.text) and len(self._elements) >= depth:
                self._token = source.at
                self._read_content(source, True)
        except Fault as fault:
            fault.at = self._event
            raise
        except Unfinished:
            raise Fault(errors.XML_ERROR_UNCLOSED_TOKEN, self._event) from None
        if len(self._elements) != depth:
            raise Fault(errors.XML_ERROR_ASYNC_ENTITY, self._event)
        self._doctype.open.pop()

    def _read_start(self, source: Source) -> None:
        name = source.name()
        attributes: dict[str, str] = {}
        while True:
            is_spaced = source.matched(SPACE)
            is_empty = source.takes("/")
            if is_empty or source.text.startswith(">", source.at):
                source.expect(">")
                break
            if not is_spaced:
                source.reject()
            start, key = source.at, source.name()
            source.matched(SPACE)
            source.expect("=")
            source.matched(SPACE)
            value = self._doctype.attribute_value(source, self._token)
            if key in attributes:
                raise Fault(errors.XML_ERROR_DUPLICATE_ATTRIBUTE, start)
            attributes[key] = value
        self._phase = _CONTENT
        self._doctype.complete(name, attributes)
        reported, outside = name, self._prefixes
        own: list[Any] = []
        if self._separator is not None:
            attributes = self._resolve_attributes(attributes, own)
            reported = self._resolve(name, self._prefixes.get(None))
        self._elements.append((name, reported, outside, own))
        flat = [part for pair in attributes.items() for part in pair] if self.ordered_attributes else attributes
        if self.StartElementHandler is not None or not is_empty or self.EndElementHandler is None:
            self._tell(self.StartElementHandler, source, reported, flat)
        if is_empty:
            self._end_element()

    def _end_element(self) -> None:
        _, reported, self._prefixes, own = self._elements.pop()
        if not self._elements:
            self._phase = _EPILOG
        self._call(self.EndElementHandler, reported)
        for prefix in reversed(own):
            self._call(self.EndNamespaceDeclHandler, prefix)

    def _resolve_attributes(self, written: dict[str, str], own: list[Any]) -> dict[str, str]:
        others = []
        for name, value in written.items():
            if name != "xmlns" and not name.startswith("xmlns:"):
                others.append(name)
                continue
            prefix = name[6:] or None
            if prefix is not None and not value:
                raise Fault(errors.XML_ERROR_UNDECLARING_PREFIX, self._token)
            if prefix == "xmlns":
                raise Fault(errors.XML_ERROR_RESERVED_PREFIX_XMLNS, self._token)
            if (prefix == "xml") != (value == _XML_NAMESPACE):
                fault = (
                    errors.XML_ERROR_RESERVED_PREFIX_XML if prefix == "xml" else errors.XML_ERROR_RESERVED_NAMESPACE_URI
                )
                raise Fault(fault, self._token)
            if not own:
                self._prefixes = self._prefixes.copy()
            own.append(prefix)
            self._prefixes[prefix] = value or None
            self._call(self.StartNamespaceDeclHandler, prefix, value or None)
        resolved = {self._resolve(name, None): written[name] for name in others}
        if len(resolved) < len(others):
            raise Fault(errors.XML_ERROR_DUPLICATE_ATTRIBUTE, self._token)
        return resolved

    def _resolve(self, name: str, default: str | None) -> str:
        prefix, colon, local = name.partition(":")
        if not colon:
            return name if default is None else f"{default}{self._separator}{name}"
        if prefix not in self._prefixes:
            raise Fault(errors.XML_ERROR_UNBOUND_PREFIX, self._token)
        full = f"{self._prefixes[prefix]}{self._separator}{local}"
        return f"{full}{self._separator}{prefix}" if self.namespace_prefixes else full
