"""Escaping, writing and filtering XML. CPython's version of this file imports the networking modules."""

import codecs
import io
import os
import sys
from typing import Any

from .handler import ContentHandler  # type: ignore[import-not-found]
from .xmlreader import InputSource, XMLReader  # type: ignore[import-not-found]

_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"


def _replaced(data: Any, entities: Any) -> Any:
    for old, new in entities.items() if entities else ():
        data = data.replace(old, new)
    return data


def escape(data: Any, entities: Any = None) -> Any:
    return _replaced(data.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), entities)


def unescape(data: Any, entities: Any = None) -> Any:
    return _replaced(data.replace("&lt;", "<").replace("&gt;", ">"), entities).replace("&amp;", "&")


def quoteattr(data: Any, entities: Any = None) -> Any:
    text = escape(data, {**(entities or {}), "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})
    if '"' in text and "'" not in text:
        return f"'{text}'"
    return '"' + text.replace('"', "&quot;") + '"'


class XMLGenerator(ContentHandler):  # type: ignore[misc]
    def __init__(self, out: Any = None, encoding: str = "iso-8859-1", short_empty_elements: bool = False) -> None:
        super().__init__()
        self._out: Any = sys.stdout if out is None else out
        takes_text = out is None or isinstance(out, (io.TextIOBase, codecs.StreamWriter, codecs.StreamReaderWriter))
        self._encoder = None if takes_text else codecs.getincrementalencoder(encoding)("xmlcharrefreplace")
        self._encoding = encoding
        self._short_empty_elements = short_empty_elements
        self._pending_start_element = False
        self._scopes: list[dict[Any, Any]] = [{_XML_NAMESPACE: "xml"}]
        self._undeclared: list[tuple[Any, Any]] = []

    def _write(self, text: str) -> None:
        self._out.write(text if self._encoder is None else self._encoder.encode(text))

    def _finish_pending_start_element(self) -> None:
        if self._pending_start_element:
            self._pending_start_element = False
            self._write(">")

    def _open(self, name: str, attributes: Any) -> None:
        self._finish_pending_start_element()
        self._write("<" + name + "".join([f" {key}={quoteattr(value)}" for key, value in attributes]))
        self._pending_start_element = True
        if not self._short_empty_elements:
            self._finish_pending_start_element()

    def _qname(self, name: Any) -> Any:
        prefix = name[0] and self._scopes[-1][name[0]]
        return f"{prefix}:{name[1]}" if prefix else name[1]

    def startDocument(self) -> None:
        self._write(f'<?xml version="1.0" encoding="{self._encoding}"?>\n')

    def endDocument(self) -> None:
        if hasattr(self._out, "flush"):
            self._out.flush()

    def startPrefixMapping(self, prefix: Any, uri: Any) -> None:
        self._scopes.append({**self._scopes[-1], uri: prefix})
        self._undeclared.append((f"xmlns:{prefix}" if prefix else "xmlns", str(uri)))

    def endPrefixMapping(self, prefix: Any) -> None:
        self._scopes.pop()

    def startElement(self, name: str, attrs: Any) -> None:
        self._open(name, attrs.items())

    def endElement(self, name: str) -> None:
        self._write("/>" if self._pending_start_element else f"</{name}>")
        self._pending_start_element = False

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        declared, self._undeclared = self._undeclared, []
        self._open(self._qname(name), declared + [(self._qname(key), value) for key, value in attrs.items()])

    def endElementNS(self, name: Any, qname: Any) -> None:
        XMLGenerator.endElement(self, self._qname(name))

    def characters(self, content: Any) -> None:
        if content:
            self._finish_pending_start_element()
            self._write(escape(content if isinstance(content, str) else str(content, self._encoding)))

    def ignorableWhitespace(self, content: Any) -> None:
        if content:
            self._finish_pending_start_element()
            self._write(content if isinstance(content, str) else str(content, self._encoding))

    def processingInstruction(self, target: str, data: str) -> None:
        self._finish_pending_start_element()
        self._write(f"<?{target} {data}?>")


def _passed_to(holder: str, method: str) -> Any:
    return lambda self, *args: getattr(getattr(self, holder), method)(*args)


class XMLFilterBase(XMLReader):  # type: ignore[misc]
    """Stands between a reader and the handlers, and passes everything on until a subclass says otherwise."""

    def __init__(self, parent: Any = None) -> None:
        super().__init__()
        self._parent = parent

    def getParent(self) -> Any:
        return self._parent

    def setParent(self, parent: Any) -> None:
        self._parent = parent

    def parse(self, source: Any) -> None:
        reader = self._parent
        for install in (
            reader.setContentHandler,
            reader.setErrorHandler,
            reader.setEntityResolver,
            reader.setDTDHandler,
        ):
            install(self)
        reader.parse(source)


for _holder, _methods in (
    ("_cont_handler", "setDocumentLocator startDocument endDocument startPrefixMapping endPrefixMapping skippedEntity"),
    ("_cont_handler", "startElement endElement startElementNS endElementNS"),
    ("_cont_handler", "characters ignorableWhitespace processingInstruction"),
    ("_err_handler", "error fatalError warning"),
    ("_dtd_handler", "notationDecl unparsedEntityDecl"),
    ("_ent_handler", "resolveEntity"),
    ("_parent", "setLocale getFeature setFeature getProperty setProperty"),
):
    for _method in _methods.split():
        setattr(XMLFilterBase, _method, _passed_to(_holder, _method))


def prepare_input_source(source: Any, base: str = "") -> Any:
    """An `InputSource` with a stream, for a path or a file. URLs cannot be opened."""
    if isinstance(source, (str, os.PathLike)):
        source = InputSource(os.fspath(source))
    elif hasattr(source, "read"):
        file, name = source, getattr(source, "name", None)
        source = InputSource(name if isinstance(name, str) else None)
        (source.setCharacterStream if isinstance(file.read(0), str) else source.setByteStream)(file)
    if source.getCharacterStream() is None and source.getByteStream() is None:
        if "://" in source.getSystemId():
            raise NotImplementedError("reading XML from a URL is not supported")
        source.setSystemId(os.path.join(os.path.dirname(os.path.normpath(base)), source.getSystemId()))
        source.setByteStream(open(source.getSystemId(), "rb"))
    return source
