"""Message lookup, as it is where no catalogue is installed."""

from typing import Any

_domain = "messages"


def gettext(message: str) -> str:
    return message


def ngettext(msgid1: str, msgid2: str, n: Any) -> str:
    return msgid1 if n == 1 else msgid2


def pgettext(context: str, message: str) -> str:
    return message


def npgettext(context: str, msgid1: str, msgid2: str, n: Any) -> str:
    return ngettext(msgid1, msgid2, n)


def dgettext(domain: str, message: str) -> str:
    return message


def dngettext(domain: str, msgid1: str, msgid2: str, n: Any) -> str:
    return ngettext(msgid1, msgid2, n)


def textdomain(domain: str | None = None) -> str:
    global _domain
    if domain is not None:
        _domain = domain
    return _domain


def bindtextdomain(domain: str, localedir: Any = None) -> Any:
    return localedir


class NullTranslations:
    """Leaves messages as they are, unless it has a fallback. Subclasses supply their own."""

    def __init__(self, fp: Any = None) -> None:
        self._info: dict[str, str] = {}
        self._charset = None
        self._fallback: Any = None
        if fp is not None:
            self._parse(fp)

    def _parse(self, fp: Any) -> None:
        pass

    def add_fallback(self, fallback: Any) -> None:
        if self._fallback is None:
            self._fallback = fallback
        else:
            self._fallback.add_fallback(fallback)

    def gettext(self, message: str) -> Any:
        return message if self._fallback is None else self._fallback.gettext(message)

    def ngettext(self, msgid1: str, msgid2: str, n: Any) -> Any:
        return ngettext(msgid1, msgid2, n) if self._fallback is None else self._fallback.ngettext(msgid1, msgid2, n)

    def pgettext(self, context: str, message: str) -> Any:
        return message if self._fallback is None else self._fallback.pgettext(context, message)

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: Any) -> Any:
        if self._fallback is None:
            return ngettext(msgid1, msgid2, n)
        return self._fallback.npgettext(context, msgid1, msgid2, n)

    def info(self) -> dict[str, str]:
        return self._info

    def charset(self) -> Any:
        return self._charset


def translation(
    domain: str, localedir: Any = None, languages: Any = None, class_: Any = None, fallback: bool = False
) -> NullTranslations:
    if not fallback:
        raise FileNotFoundError(2, "No translation file found for domain", domain)
    return NullTranslations()
