"""Turning records into text."""

import time
from typing import Any

from pydmrtl.errors import value_error

from ._records import Fields

BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"


def _skip(text: str, index: int, letters: str, most: int = 1000) -> int:
    stop = min(len(text), index + most)
    while index < stop and text[index] in letters:
        index += 1
    return index


class PercentStyle:
    __module__ = "logging"

    default_format = "%(message)s"
    asctime_format = "%(asctime)s"
    asctime_search = "%(asctime)"

    def __init__(self, fmt: Any, *, defaults: Any = None) -> None:
        self._fmt = fmt or self.default_format
        self._defaults = defaults

    def usesTime(self) -> bool:
        return self.asctime_search in self._fmt

    def validate(self) -> None:
        for part in self._fmt.split("%(")[1:]:
            name, _, rest = part.partition(")")
            end = _skip(rest, 0, "#+ -*.0123456789")
            if name and " " not in name and _skip(rest, end, "diouxefgcrsaDIOUXEFGCRSA%", 1) > end:
                return
        value_error(f"Invalid format '{self._fmt}' for '%' style")

    def _format(self, record: Any) -> Any:
        return self._fmt % Fields(record, self._defaults)

    def format(self, record: Any) -> Any:
        try:
            return self._format(record)
        except KeyError as error:
            value_error(f"Formatting field not found in record: {error}")


def _is_format_spec(spec: str) -> bool:
    if "{" in spec:
        return True
    index = 2 if _skip(spec, 1, "<>=^", 1) == 2 else _skip(spec, 0, "<>=^", 1)
    index = _skip(spec, _skip(spec, _skip(spec, index, "+ -", 1), "#", 1), "0123456789")
    index = _skip(spec, index, ",_", 1)
    if spec[index : index + 1] == "." and spec[index + 1 : index + 2].isdigit():
        index = _skip(spec, index + 1, "0123456789")
    return _skip(spec, index, "bcdefgnosxBCDEFGNOSX%", 1) == len(spec)


class StrFormatStyle(PercentStyle):
    __module__ = "logging"

    default_format = "{message}"
    asctime_format = "{asctime}"
    asctime_search = "{asctime"

    def validate(self) -> None:
        from _string import formatter_parser  # type: ignore[import-not-found]

        has_field = False
        try:
            for _, name, spec, conversion in formatter_parser(self._fmt):
                if name:
                    has_field = True
                    if not name.partition(".")[0].partition("[")[0].replace("_", "a").isalnum():
                        value_error(f"invalid field name/expression: {name!r}")
                if conversion and conversion not in "rsa":
                    value_error(f"invalid conversion: {conversion!r}")
                if spec and not _is_format_spec(spec):
                    value_error(f"bad specifier: {spec!r}")
        except ValueError as error:
            value_error(f"invalid format: {error}")
        if not has_field:
            value_error("invalid format: no fields")

    def _format(self, record: Any) -> Any:
        return self._fmt.format_map(Fields(record, self._defaults))


class StringTemplateStyle(PercentStyle):
    __module__ = "logging"

    default_format = "${message}"
    asctime_format = "${asctime}"
    asctime_search = "${asctime}"

    def __init__(self, fmt: Any, *, defaults: Any = None) -> None:
        from string import Template

        super().__init__(fmt, defaults=defaults)
        self._tpl = Template(self._fmt)

    def usesTime(self) -> bool:
        return "$asctime" in self._fmt or self.asctime_search in self._fmt

    def validate(self) -> None:
        if "$$" in self._fmt or not self._tpl.is_valid():
            value_error("invalid format: bare '$' not allowed")
        if not self._tpl.get_identifiers():
            value_error("invalid format: no fields")

    def _format(self, record: Any) -> Any:
        fields: Any = Fields(record, self._defaults)
        return self._tpl.substitute(fields)


def basic_format(style: str) -> str:
    if style == "%":
        return BASIC_FORMAT
    if style == "{":
        return "{levelname}:{name}:{message}"
    if style != "$":
        value_error("Style must be one of: %,{,$")
    return "${levelname}:${name}:${message}"


class Formatter:
    __module__ = "logging"

    converter: Any = staticmethod(time.localtime)
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format = "%s,%03d"

    def __init__(
        self, fmt: Any = None, datefmt: Any = None, style: str = "%", validate: Any = True, *, defaults: Any = None
    ) -> None:
        if style == "%":
            self._style = PercentStyle(fmt, defaults=defaults)
        elif style == "{":
            self._style = StrFormatStyle(fmt, defaults=defaults)
        elif style == "$":
            self._style = StringTemplateStyle(fmt, defaults=defaults)
        else:
            value_error("Style must be one of: %,{,$")
        if validate:
            self._style.validate()
        self._fmt = self._style._fmt
        self.datefmt = datefmt

    def formatTime(self, record: Any, datefmt: Any = None) -> str:
        moment = self.converter(record.created)
        if datefmt:
            return time.strftime(datefmt, moment)
        text = time.strftime(self.default_time_format, moment)
        return self.default_msec_format % (text, record.msecs) if self.default_msec_format else text

    def formatException(self, ei: Any) -> str:
        from traceback import format_exception

        return "".join(format_exception(ei[0], ei[1], ei[2])).removesuffix("\n")

    def usesTime(self) -> bool:
        return self._style.usesTime()

    def formatMessage(self, record: Any) -> Any:
        return self._style.format(record)

    def formatStack(self, stack_info: Any) -> Any:
        return stack_info

    def format(self, record: Any) -> Any:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        if record.exc_text:
            text = text.removesuffix("\n") + "\n" + record.exc_text
        if record.stack_info:
            text = text.removesuffix("\n") + "\n" + self.formatStack(record.stack_info)
        return text


_defaultFormatter = Formatter(validate=False)


class BufferingFormatter:
    __module__ = "logging"

    def __init__(self, linefmt: Any = None) -> None:
        self.linefmt = linefmt or _defaultFormatter

    def formatHeader(self, records: Any) -> str:
        return ""

    def formatFooter(self, records: Any) -> str:
        return ""

    def format(self, records: Any) -> str:
        if len(records) == 0:
            return ""
        header = self.formatHeader(records)
        return header + "".join([self.linefmt.format(record) for record in records]) + self.formatFooter(records)
