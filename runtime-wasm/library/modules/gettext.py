"""Message lookup. Nothing links the reading of catalogues but a call that can name one."""

import builtins
from typing import Any

_SYSTEM_FOLDER = "/usr/share/locale"

_domain = "messages"
_folders: dict[str, Any] = {}
_load: Any = None
"""`translation`, once a domain has been given a folder."""


class NullTranslations:
    """Leaves messages as they are, unless it has a fallback. Subclasses supply their own."""

    def __init__(self, fp: Any = None) -> None:
        self._info: dict[str, str] = {}
        self._charset: Any = None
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
        return (
            _untranslated(msgid1, msgid2, n) if self._fallback is None else self._fallback.ngettext(msgid1, msgid2, n)
        )

    def pgettext(self, context: str, message: str) -> Any:
        return message if self._fallback is None else self._fallback.pgettext(context, message)

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: Any) -> Any:
        if self._fallback is None:
            return _untranslated(msgid1, msgid2, n)
        return self._fallback.npgettext(context, msgid1, msgid2, n)

    def info(self) -> dict[str, str]:
        return self._info

    def charset(self) -> Any:
        return self._charset

    def install(self, names: Any = None) -> None:
        builtins._ = self.gettext  # type: ignore[attr-defined]
        for name in ("gettext", "ngettext", "npgettext", "pgettext"):
            if names is not None and name in names:
                setattr(builtins, name, getattr(self, name))


def _untranslated(msgid1: str, msgid2: str, n: Any) -> str:
    return msgid1 if n == 1 else msgid2


class GNUTranslations(NullTranslations):
    CONTEXT = "%s\x04%s"

    def _parse(self, fp: Any) -> None:
        from _catalogs import entries, plural_rule

        self._catalog: dict[Any, str] = {}
        self.plural = plural_rule("n != 1")
        for message, translated in entries(fp.read(), getattr(fp, "name", "")):
            if not message:
                headers = [line.partition(":") for line in translated.decode().splitlines()]
                self._info = {key.strip().lower(): value.strip() for key, colon, value in headers if colon}
                self._charset = self._info.get("content-type", "").partition("charset=")[2] or None
                rule = self._info.get("plural-forms", "").partition("plural=")[2].partition(";")[0]
                self.plural = plural_rule(rule) if rule else self.plural
            singular, has_plural, _ = message.decode(self._charset or "ascii").partition("\0")
            for index, form in enumerate(translated.decode(self._charset or "ascii").split("\0")):
                self._catalog[(singular, index) if has_plural else singular] = form

    def _single(self, key: str) -> Any:
        return self._catalog[key] if key in self._catalog else self._catalog.get((key, self.plural(1)))

    def gettext(self, message: str) -> Any:
        found = self._single(message)
        return super().gettext(message) if found is None else found

    def ngettext(self, msgid1: str, msgid2: str, n: Any) -> Any:
        found = self._catalog.get((msgid1, self.plural(n)))
        return super().ngettext(msgid1, msgid2, n) if found is None else found

    def pgettext(self, context: str, message: str) -> Any:
        found = self._single(self.CONTEXT % (context, message))
        return super().pgettext(context, message) if found is None else found

    def npgettext(self, context: str, msgid1: str, msgid2: str, n: Any) -> Any:
        found = self._catalog.get((self.CONTEXT % (context, msgid1), self.plural(n)))
        return super().npgettext(context, msgid1, msgid2, n) if found is None else found


def _variants(name: str) -> list[str]:
    """`language_territory.codeset@modifier`, then the same with fewer parts."""
    rest, at, modifier = name.partition("@")
    rest, dot, codeset = rest.partition(".")
    language, bar, territory = rest.partition("_")
    return [
        language + a + b + c for c in (at + modifier, "") for a in (bar + territory, "") for b in (dot + codeset, "")
    ]


def find(domain: str, localedir: Any = None, languages: Any = None, all: bool = False) -> Any:
    import os

    if languages is None:
        environ = os.environ
        setting = environ.get("LANGUAGE") or environ.get("LC_ALL") or environ.get("LC_MESSAGES") or environ.get("LANG")
        languages = setting.split(":") if setting else []
    files: list[str] = []
    for name in [variant for language in languages for variant in _variants(language)]:
        if name == "C":
            break
        file = os.path.join(_SYSTEM_FOLDER if localedir is None else localedir, name, "LC_MESSAGES", domain + ".mo")
        if file not in files and os.path.exists(file):
            files.append(file)
    return files if all else files[0] if files else None


def translation(
    domain: str, localedir: Any = None, languages: Any = None, class_: Any = None, fallback: bool = False
) -> Any:
    catalogues = []
    for path in find(domain, localedir, languages, True):
        with open(path, "rb") as file:
            catalogues.append((class_ or GNUTranslations)(file))
    if not catalogues and not fallback:
        raise FileNotFoundError(2, "No translation file found for domain", domain)
    for later in catalogues[1:]:
        catalogues[0].add_fallback(later)
    return catalogues[0] if catalogues else NullTranslations()


Catalog = translation


def install(domain: str, localedir: Any = None, *, names: Any = None) -> None:
    translation(domain, localedir, fallback=True).install(names)


def textdomain(domain: str | None = None) -> str:
    global _domain
    if domain is not None:
        _domain = domain
    return _domain


def bindtextdomain(domain: str, localedir: Any = None) -> Any:
    global _load
    if localedir is not None:
        _folders[domain], _load = localedir, translation
    return _folders.get(domain, _SYSTEM_FOLDER)


def _catalogue(domain: str) -> Any:
    return _load(domain, _folders.get(domain), fallback=True)


def dgettext(domain: str, message: str) -> Any:
    return message if _load is None else _catalogue(domain).gettext(message)


def dngettext(domain: str, msgid1: str, msgid2: str, n: Any) -> Any:
    return _untranslated(msgid1, msgid2, n) if _load is None else _catalogue(domain).ngettext(msgid1, msgid2, n)


def dpgettext(domain: str, context: str, message: str) -> Any:
    return message if _load is None else _catalogue(domain).pgettext(context, message)


def dnpgettext(domain: str, context: str, msgid1: str, msgid2: str, n: Any) -> Any:
    if _load is None:
        return _untranslated(msgid1, msgid2, n)
    return _catalogue(domain).npgettext(context, msgid1, msgid2, n)


def gettext(message: str) -> Any:
    return dgettext(_domain, message)


def ngettext(msgid1: str, msgid2: str, n: Any) -> Any:
    return dngettext(_domain, msgid1, msgid2, n)


def pgettext(context: str, message: str) -> Any:
    return dpgettext(_domain, context, message)


def npgettext(context: str, msgid1: str, msgid2: str, n: Any) -> Any:
    return dnpgettext(_domain, context, msgid1, msgid2, n)
