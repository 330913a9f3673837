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
