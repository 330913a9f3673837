"""Conventions for numbers and text. The only locale is C, with UTF-8."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import builtins

LC_CTYPE = 0
LC_NUMERIC = 1
LC_TIME = 2
LC_COLLATE = 3
LC_MONETARY = 4
LC_MESSAGES = 5
LC_ALL = 6
CHAR_MAX = 127


class Error(Exception):
    pass


def setlocale(category: int, locale: Any = None) -> Any:
    if not LC_CTYPE <= category <= LC_ALL:
        raise Error("locale query failed" if locale is None else "unsupported locale setting")
    if locale in ("C.UTF-8", "C.utf8"):
        return locale
    if locale not in (None, "", "C", "POSIX", (None, None), ("C", "UTF-8")):
        raise Error("unsupported locale setting")
    return "C"


def getlocale(category: int = LC_CTYPE) -> tuple[Any, Any]:
    return ("C", "UTF-8") if category == LC_CTYPE else (None, None)


def getdefaultlocale(envvars: Any = ()) -> tuple[Any, Any]:
    return getlocale()


def getencoding() -> builtins.str:
    return "UTF-8"


def getpreferredencoding(do_setlocale: bool = True) -> builtins.str:
    return "UTF-8"


def localeconv() -> dict[builtins.str, Any]:
    return {
        "int_curr_symbol": "",
        "currency_symbol": "",
        "mon_decimal_point": "",
        "mon_thousands_sep": "",
        "mon_grouping": [],
        "positive_sign": "",
        "negative_sign": "",
        "int_frac_digits": CHAR_MAX,
        "frac_digits": CHAR_MAX,
        "p_cs_precedes": CHAR_MAX,
        "p_sep_by_space": CHAR_MAX,
        "n_cs_precedes": CHAR_MAX,
        "n_sep_by_space": CHAR_MAX,
        "p_sign_posn": CHAR_MAX,
        "n_sign_posn": CHAR_MAX,
        "decimal_point": ".",
        "thousands_sep": "",
        "grouping": [],
    }


def strcoll(first: Any, second: Any, /) -> int:
    return 0 if first == second else -1 if first < second else 1


def strxfrm(string: Any, /) -> Any:
    return string


def format_string(f: Any, val: Any, grouping: bool = False, monetary: bool = False) -> Any:
    return f % val


def currency(val: Any, symbol: bool = True, grouping: bool = False, international: bool = False) -> Any:
    raise ValueError("Currency formatting is not possible using the 'C' locale.")


def str(val: float) -> builtins.str:
    return "%.12g" % val


def delocalize(string: Any) -> Any:
    return string


def localize(string: Any, grouping: bool = False, monetary: bool = False) -> Any:
    return string


def atof(string: Any, func: Any = float) -> Any:
    return func(string)


def atoi(string: Any) -> int:
    return int(string)
