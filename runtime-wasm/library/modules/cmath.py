"""Mathematical functions of complex numbers, with the branch cuts and special values of C's Annex G."""

from typing import Any

from pydmrtl.calls import has_special
from pydmrtl.errors import overflow_error, value_error
from pydmrtl.floats import FLOAT_INFINITY, float_is_finite, float_is_infinite, float_is_nan, float_nan, to_float
from pydmrtl.intrinsics import UNBOUND, float_copysign, float_sqrt, is_instance
from pydmrtl.primitives.numbers import (
    float_asinh,
    float_atan2,
    float_cos,
    float_cosh,
    float_exp,
    float_ldexp,
    float_log,
    float_log1p,
    float_magnitude,
    float_sin,
    float_sinh,
    float_tan,
    float_tanh,
)

__native__ = True

pi = 3.141592653589793
e = 2.718281828459045
tau = 6.283185307179586
inf = FLOAT_INFINITY
nan = float_nan()
infj = complex(0.0, inf)
nanj = complex(0.0, nan)

_INFINITY = FLOAT_INFINITY
_NAN = float_nan()
_HALF_PI = 1.5707963267948966
_E = 2.718281828459045
_LN2 = 0.6931471805599453
_LN10 = 2.302585092994046
# A quarter of the largest float, its root and its logarithm; the least normal float, and its root.
_LARGE = 4.4942328371557893e307
_ROOT_OF_LARGE = 6.703903964971298e153
_LOG_OF_LARGE = 708.3964185322641
_SMALL = 2.2250738585072014e-308
_ROOT_OF_SMALL = 1.4916681462400413e-154


def _parts(z: Any) -> tuple[float, float]:
    if is_instance(z, complex) or has_special(z, "__complex__"):
        value = complex(z)
        return value.real, value.imag
    return to_float(z), 0.0


def _are_finite(x: float, y: float) -> bool:
    return float_is_finite(x) and float_is_finite(y)


def _in_range(real: float, imag: float) -> complex:
    if float_is_infinite(real) or float_is_infinite(imag):
        overflow_error("math range error")
    return complex(real, imag)


def _sqrt(x: float, y: float) -> complex:
    if float_is_infinite(y):
        return complex(_INFINITY, y)
    if float_is_infinite(x):
        zero = _NAN if float_is_nan(y) else 0.0
        sign = 1.0 if float_is_nan(y) else y
        return complex(x, float_copysign(zero, sign)) if x > 0 else complex(zero, float_copysign(x, sign))
    if not _are_finite(x, y):
        return complex(_NAN, _NAN)
    if x == 0 and y == 0:
        return complex(0.0, y)
    if abs(x) < _SMALL and abs(y) < _SMALL:
        scaled = float_ldexp(abs(x), 53)
        major = float_ldexp(float_sqrt(scaled + float_magnitude(scaled, float_ldexp(abs(y), 53))), -27)
    else:
        major = 2.0 * float_sqrt(abs(x) / 8.0 + float_magnitude(abs(x) / 8.0, abs(y) / 8.0))
    minor = abs(y) / (2.0 * major)
    return complex(major, float_copysign(minor, y)) if x >= 0 else complex(minor, float_copysign(major, y))


def _log_of_large(x: float, y: float) -> float:
    """The logarithm of twice the magnitude."""
    if float_is_infinite(x) or float_is_infinite(y):
        return _INFINITY
    return float_log(float_magnitude(x / 2.0, y / 2.0)) + _LN2 * 2.0 if _are_finite(x, y) else _NAN


def _angle(x: float, y: float) -> float:
    return _NAN if float_is_nan(x) or float_is_nan(y) else float_atan2(y, x)


def _is_moderate(x: float, y: float) -> bool:
    return abs(x) <= _LARGE and abs(y) <= _LARGE


def _log(x: float, y: float) -> complex:
    larger, smaller = max(abs(x), abs(y)), min(abs(x), abs(y))
    if not _are_finite(x, y):
        real = _log_of_large(x, y)
    elif larger > _LARGE:
        real = float_log(float_magnitude(x / 2.0, y / 2.0)) + _LN2
    elif larger == 0:
        value_error("math domain error")
    elif larger < _SMALL:
        real = float_log(float_magnitude(float_ldexp(x, 53), float_ldexp(y, 53))) - 53 * _LN2
    elif 0.71 <= (size := float_magnitude(x, y)) <= 1.73:
        real = float_log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2.0
    else:
        real = float_log(size)
    return complex(real, _angle(x, y))


def _asinh(x: float, y: float) -> complex:
    if float_is_nan(x):
        return complex(_log_of_large(x, y), y if y == 0 else _NAN)
    if not _is_moderate(x, y):
        size = _log_of_large(x, y)
        return complex(size if float_is_nan(size) else float_copysign(size, x), _angle(abs(x), y))
    a, b = _sqrt(1.0 + y, -x), _sqrt(1.0 - y, x)
    return complex(float_asinh(a.real * b.imag - b.real * a.imag), float_atan2(y, a.real * b.real - a.imag * b.imag))


def _atanh(x: float, y: float) -> complex:
    if not _are_finite(x, y):
        is_far = float_is_infinite(x) or float_is_infinite(y)
        real = float_copysign(0.0, 1.0 if float_is_nan(x) else x) if is_far or x == 0 else _NAN
        return complex(real, float_copysign(_HALF_PI, y) if is_far and not float_is_nan(y) else _NAN)
    if x < 0:
        return -_atanh(-x, -y)
    height = abs(y)
    if x > _ROOT_OF_LARGE or height > _ROOT_OF_LARGE:
        half = float_magnitude(x / 2.0, y / 2.0)
        return complex(x / 4.0 / half / half, float_copysign(_HALF_PI, y))
    if x == 1 and height < _ROOT_OF_SMALL:
        if height == 0:
            value_error("math domain error")
        real = -float_log(float_sqrt(height) / float_sqrt(float_magnitude(height, 2.0)))
        return complex(real, float_copysign(float_atan2(2.0, -height) / 2.0, y))
    real = float_log1p(4.0 * x / ((1 - x) * (1 - x) + height * height)) / 4.0
    return complex(real, -float_atan2(-2.0 * y, (1 - x) * (1 + x) - height * height) / 2.0)


def _check_angle(x: float, y: float) -> None:
    if float_is_infinite(y) and not float_is_nan(x):
        value_error("math domain error")


def _polar_product(real_size: float, imag_size: float, angle: float) -> complex:
    """`real_size * cos(angle) + imag_size * sin(angle) * 1j`, where an angle of zero beats an infinity."""
    imag = angle * float_copysign(1.0, imag_size) if angle == 0 else imag_size * float_sin(angle)
    return complex(real_size * float_cos(angle), imag)


def _hyperbolic(x: float, y: float, is_sine: bool) -> complex:
    _check_angle(x, y)
    if float_is_nan(x):
        return complex(_NAN, _NAN if y != 0 else y if is_sine else 0.0)
    if float_is_nan(y):
        if x == 0:
            return complex(0.0, _NAN) if is_sine else complex(_NAN, 0.0)
        return complex(_INFINITY if float_is_infinite(x) else _NAN, _NAN)
    scale = 1.0
    if float_is_finite(x) and abs(x) > _LOG_OF_LARGE:
        x, scale = x - float_copysign(1.0, x), _E
    sine, cosine = float_sinh(x), float_cosh(x)
    z = _polar_product(sine, cosine, y) if is_sine else _polar_product(cosine, sine, y)
    return z if float_is_infinite(x) else _in_range(z.real * scale, z.imag * scale)


def _tanh(x: float, y: float) -> complex:
    if float_is_infinite(x):
        return complex(float_copysign(1.0, x), 0.0 * float_sin(y) * float_cos(y) if float_is_finite(y) else 0.0)
    _check_angle(x, y)
    if not _are_finite(x, y):
        return complex(x if x == 0 else _NAN, y if y == 0 else _NAN)
    if abs(x) > _LOG_OF_LARGE:
        return complex(float_copysign(1.0, x), 4.0 * float_sin(y) * float_cos(y) * float_exp(-2.0 * abs(x)))
    across, up, secant = float_tanh(x), float_tan(y), 1.0 / float_cosh(x)
    divisor = 1.0 + across * up * (across * up)
    return complex(across * (1.0 + up * up) / divisor, up / divisor * secant * secant)


def _turned_back(z: complex) -> complex:
    return complex(z.imag, -z.real)


def sqrt(z: Any, /) -> complex:
    x, y = _parts(z)
    return _sqrt(x, y)


def exp(z: Any, /) -> complex:
    x, y = _parts(z)
    if abs(x) <= _LOG_OF_LARGE and float_is_finite(y):
        size = 1.0 if x == 0 else float_exp(x)
        return complex(size * float_cos(y), size * float_sin(y))
    if x == -_INFINITY and not float_is_finite(y):
        return 0j
    _check_angle(x, y)
    if float_is_nan(x) or float_is_nan(y):
        return complex(x if x == _INFINITY else _NAN, y if y == 0 else _NAN)
    scale = _E if _LOG_OF_LARGE < x < _INFINITY else 1.0
    size = float_exp(x if scale == 1.0 else x - 1.0)
    result = _polar_product(size, size, y)
    return result if x == _INFINITY else _in_range(result.real * scale, result.imag * scale)


def log(z: Any, base: Any = UNBOUND, /) -> complex:
    x, y = _parts(z)
    if base is UNBOUND:
        return _log(x, y)
    base_x, base_y = _parts(base)
    result, divisor = _log(x, y), _log(base_x, base_y)
    if divisor == 0:
        value_error("math domain error")
    return result / divisor


def log10(z: Any, /) -> complex:
    x, y = _parts(z)
    result = _log(x, y)
    return complex(result.real / _LN10, result.imag / _LN10)


def acos(z: Any, /) -> complex:
    x, y = _parts(z)
    if float_is_nan(y):
        return complex(_HALF_PI if x == 0 else _NAN, _log_of_large(x, y))
    if not _is_moderate(x, y):
        size = _log_of_large(x, y)
        return complex(_angle(x, abs(y)), size if float_is_nan(size) else -float_copysign(size, y))
    a, b = _sqrt(1.0 - x, -y), _sqrt(1.0 + x, y)
    return complex(2.0 * float_atan2(a.real, b.real), float_asinh(b.real * a.imag - b.imag * a.real))


def acosh(z: Any, /) -> complex:
    x, y = _parts(z)
    if not _is_moderate(x, y):
        return complex(_log_of_large(x, y), _HALF_PI if x == 0 and float_is_nan(y) else _angle(x, y))
    a, b = _sqrt(x - 1.0, y), _sqrt(x + 1.0, y)
    return complex(float_asinh(a.real * b.real + a.imag * b.imag), 2.0 * float_atan2(a.imag, b.real))


def asinh(z: Any, /) -> complex:
    x, y = _parts(z)
    return _asinh(x, y)


def asin(z: Any, /) -> complex:
    x, y = _parts(z)
    return _turned_back(_asinh(-y, x))


def atanh(z: Any, /) -> complex:
    x, y = _parts(z)
    return _atanh(x, y)


def atan(z: Any, /) -> complex:
    x, y = _parts(z)
    return _turned_back(_atanh(-y, x))


def cosh(z: Any, /) -> complex:
    x, y = _parts(z)
    return _hyperbolic(x, y, False)


def cos(z: Any, /) -> complex:
    x, y = _parts(z)
    return _hyperbolic(-y, x, False)


def sinh(z: Any, /) -> complex:
    x, y = _parts(z)
    return _hyperbolic(x, y, True)


def sin(z: Any, /) -> complex:
    x, y = _parts(z)
    return _turned_back(_hyperbolic(-y, x, True))


def tanh(z: Any, /) -> complex:
    x, y = _parts(z)
    return _tanh(x, y)


def tan(z: Any, /) -> complex:
    x, y = _parts(z)
    return _turned_back(_tanh(-y, x))


def phase(z: Any, /) -> float:
    x, y = _parts(z)
    return _angle(x, y)


def polar(z: Any, /) -> tuple[float, float]:
    x, y = _parts(z)
    size = float_magnitude(x, y)
    if float_is_infinite(size) and _are_finite(x, y):
        overflow_error("math range error")
    return size, _angle(x, y)


def rect(r: Any, phi: Any, /) -> complex:
    size, angle = to_float(r), to_float(phi)
    if size == 0 and not float_is_finite(angle):
        return 0j
    _check_angle(size, angle)
    if float_is_nan(size) or float_is_nan(angle):
        return complex(_INFINITY if float_is_infinite(size) else _NAN, 0.0 if angle == 0 else _NAN)
    return _polar_product(size, size, angle)


def isfinite(z: Any, /) -> bool:
    x, y = _parts(z)
    return _are_finite(x, y)


def isinf(z: Any, /) -> bool:
    x, y = _parts(z)
    return float_is_infinite(x) or float_is_infinite(y)


def isnan(z: Any, /) -> bool:
    x, y = _parts(z)
    return float_is_nan(x) or float_is_nan(y)


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    (ax, ay), (bx, by) = _parts(a), _parts(b)
    relative, absolute = to_float(rel_tol), to_float(abs_tol)
    if relative < 0 or absolute < 0:
        value_error("tolerances must be non-negative")
    if ax == bx and ay == by:
        return True
    if not _are_finite(ax, ay) or not _are_finite(bx, by):
        return False
    gap = float_magnitude(ax - bx, ay - by)
    return gap <= relative * float_magnitude(bx, by) or gap <= relative * float_magnitude(ax, ay) or gap <= absolute
