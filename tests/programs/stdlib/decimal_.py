from decimal import *

D = Decimal
for action in [
    lambda: getcontext(),
    lambda: BasicContext,
    lambda: ExtendedContext,
    lambda: DefaultContext,
    lambda: Context(flags=list(getcontext().flags),traps=list(getcontext().flags)),
    lambda: getcontext().flags,
    lambda: D('x'),
    lambda: D([]),
    lambda: D(None),
    lambda: D((2,(),0)),
    lambda: D((0,1,0)),
    lambda: D((0,(10,),0)),
    lambda: D((0,(),'x')),
    lambda: D((0,(),1.0)),
    lambda: D('1e9999999999999999999999'),
    lambda: D(' 1_0__ '),
    lambda: D('1_e_1'),
    lambda: D('١٢'),
    lambda: D(1,1),
    lambda: D(1)/0,
    lambda: D(0)/0,
    lambda: D(1)%0,
    lambda: D(0)%0,
    lambda: D(1)//0,
    lambda: divmod(D(1),0),
    lambda: divmod(D(0),0),
    lambda: D('1e40')//1,
    lambda: D('1e999999')*10,
    lambda: Context(traps=[Inexact,Rounded,Overflow],Emax=5).power(10,7),
    lambda: Context(traps=[Inexact,Rounded]).divide(1,3),
    lambda: D('nan')<1,
    lambda: D('snan')==1,
    lambda: hash(D('snan')),
    lambda: int(D('nan')),
    lambda: int(D('inf')),
    lambda: float(D('snan')),
    lambda: round(D('nan')),
    lambda: round(D('inf')),
    lambda: round(D(1),1.0),
    lambda: D('nan').as_integer_ratio(),
    lambda: D('inf').as_integer_ratio(),
    lambda: D(1).quantize(1.0),
    lambda: D(1).quantize(D(1),'x'),
    lambda: D(1).quantize(D(1),rounding=1),
    lambda: D(1).sqrt(1),
    lambda: Context(prec=0),
    lambda: Context(Emin=1),
    lambda: Context(Emax=-1),
    lambda: Context(capitals=2),
    lambda: Context(clamp=2),
    lambda: Context(prec=1.0),
    lambda: Context(prec='1'),
    lambda: Context(rounding='x'),
    lambda: Context(traps=1),
    lambda: Context(traps=[1]),
    lambda: Context(traps={}),
    lambda: setattr(Context(),'traps',[Inexact]),
    lambda: setcontext(1),
    lambda: localcontext(1),
    lambda: Context().add(1,'1'),
    lambda: Context().create_decimal(' 1'),
    lambda: Context().create_decimal('1_0'),
    lambda: Context().create_decimal(1.5),
    lambda: Context().create_decimal([]),
    lambda: Context().is_canonical(1),
    lambda: Context().canonical(1),
    lambda: D.from_float('1'),
    lambda: D.from_number('1'),
    lambda: format(D(1),'d'),
    lambda: format(D(1),'x'),
    lambda: D(1).__format__(1),
    lambda: format(D('1234.5678'),'010,.2f'),
    lambda: format(D('1234.5678'),'.6_f'),
    lambda: format(D('1234.5678'),'_f'),
    lambda: format(D('-0.001'),'z.1f'),
    lambda: format(D(1),'#f'),
    lambda: format(D(1),'<010'),
    lambda: format(D('1234.5'),'n'),
    lambda: format(D('nan'),'010'),
    lambda: format(D('inf'),'F'),
    lambda: format(D('-inf'),'%'),
    lambda: format(D('0e5'),'.2e'),
    lambda: format(D('1e5'),'g'),
    lambda: format(D('1e5'),''),
    lambda: format(D('123.456'),'.0g'),
    lambda: format(D('123.456'),'.2'),
    lambda: format(D(1),'=+8'),
    lambda: format(D(1),' '),
    lambda: D(1).as_tuple(),
    lambda: D('nan').as_tuple(),
    lambda: D('inf').as_tuple(),
    lambda: D(1).__reduce__(),
    lambda: Context().__reduce__(),
    lambda: D(1)==1+0j,
    lambda: D(1)<1j,
    lambda: D(1)+1.0,
    lambda: pow(D(2),3,5),
    lambda: pow(D(2),D('.5'),5),
    lambda: D(0)**0,
    lambda: D(-1)**D('.5'),
    lambda: D(4)**D('.5'),
    lambda: D('1.0')**D('2.0'),
    lambda: D('1.00')**-2,
    lambda: D(2)**-2,
    lambda: D(1)**D('inf'),
    lambda: D('1.0')**D('1.5'),
    lambda: D(100)**D('-1'),
    lambda: D(10)**30,
    lambda: D('1.10')**3,
    lambda: IEEEContext(64),
    lambda: IEEEContext(3),
    lambda: D(1).conjugate(),
    lambda: D(1).imag,
    lambda: D(1).is_normal(),
    lambda: hash(D('-1.5')),
    lambda: D(1).max(None),
    lambda: D(1).number_class(),
    lambda: type(localcontext()),
    lambda: setattr(D(1),'x',1),
    lambda: setattr(D(1),'real',1),
]:
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)

with localcontext(prec=50):
    print(D(2).sqrt(), D(1).exp(), D("1.0000001").ln(), D("1.05") ** D("2.5"))
print(D(1) / 7, sum([D("0.10")] * 3), round(D("2.675"), 2), D("2.665").quantize(D("0.01"), ROUND_HALF_UP), D(0.5) == 0.5)

state = 12345


def below(n):
    global state
    state = (state * 48271) % 2147483647
    return state % n


def number():
    k = below(30)
    sign = "-" if below(3) == 0 else ""
    if k == 0: return Decimal(sign + ["inf", "nan", "snan", "nan123456"][below(4)])
    if k < 5: return Decimal(sign + ["0", "1", "1.00", "10", "2", "0.5", "0e9", "0e-12", "101", "3", "1100"][below(11)])
    digits = "".join(["0959"[below(4)] if k % 2 else str(below(10)) for _ in range(1 + below(4 if below(2) else 25))])
    return Decimal(f"{sign}{digits}e{[0, -below(4), below(10) - 5, below(80) - 50][below(4)]}")


ops = {
    "exp": lambda c, a, b: c.exp(a),
    "ln": lambda c, a, b: c.ln(a),
    "log10": lambda c, a, b: c.log10(a),
    "sqrt": lambda c, a, b: c.sqrt(a),
    "normalize": lambda c, a, b: c.normalize(a),
    "logb": lambda c, a, b: c.logb(a),
    "logical_invert": lambda c, a, b: c.logical_invert(a),
    "next_minus": lambda c, a, b: c.next_minus(a),
    "next_plus": lambda c, a, b: c.next_plus(a),
    "is_normal": lambda c, a, b: c.is_normal(a),
    "is_subnormal": lambda c, a, b: c.is_subnormal(a),
    "number_class": lambda c, a, b: c.number_class(a),
    "abs": lambda c, a, b: c.abs(a),
    "minus": lambda c, a, b: c.minus(a),
    "plus": lambda c, a, b: c.plus(a),
    "to_eng_string": lambda c, a, b: c.to_eng_string(a),
    "to_integral": lambda c, a, b: c.to_integral(a),
    "to_integral_exact": lambda c, a, b: c.to_integral_exact(a),
    "create_decimal": lambda c, a, b: c.create_decimal(a),
    "compare": lambda c, a, b: c.compare(a, b),
    "compare_signal": lambda c, a, b: c.compare_signal(a, b),
    "compare_total": lambda c, a, b: c.compare_total(a, b),
    "compare_total_mag": lambda c, a, b: c.compare_total_mag(a, b),
    "max_mag": lambda c, a, b: c.max_mag(a, b),
    "min_mag": lambda c, a, b: c.min_mag(a, b),
    "remainder_near": lambda c, a, b: c.remainder_near(a, b),
    "max": lambda c, a, b: c.max(a, b),
    "min": lambda c, a, b: c.min(a, b),
    "copy_sign": lambda c, a, b: c.copy_sign(a, b),
    "logical_and": lambda c, a, b: c.logical_and(a, b),
    "logical_or": lambda c, a, b: c.logical_or(a, b),
    "logical_xor": lambda c, a, b: c.logical_xor(a, b),
    "next_toward": lambda c, a, b: c.next_toward(a, b),
    "rotate": lambda c, a, b: c.rotate(a, b),
    "same_quantum": lambda c, a, b: c.same_quantum(a, b),
    "scaleb": lambda c, a, b: c.scaleb(a, b),
    "shift": lambda c, a, b: c.shift(a, b),
    "add": lambda c, a, b: c.add(a, b),
    "subtract": lambda c, a, b: c.subtract(a, b),
    "multiply": lambda c, a, b: c.multiply(a, b),
    "divide": lambda c, a, b: c.divide(a, b),
    "divide_int": lambda c, a, b: c.divide_int(a, b),
    "remainder": lambda c, a, b: c.remainder(a, b),
    "divmod": lambda c, a, b: c.divmod(a, b),
    "quantize": lambda c, a, b: c.quantize(a, b),
    "power": lambda c, a, b: c.power(a, b),
    "fma": lambda c, a, b: c.fma(a, b, number()), "pow3": lambda c, a, b: c.power(a, b if b.adjusted() < 9 else 3, number()),
    "power2": lambda c, a, b: c.power(a, below(40) - 20),
    "format": lambda c, a, b: (spec := ["", "*^", "<", "="][below(4)] + ["", "+", " ", "z"][below(4)] + ["", "12", "7"][below(3)] + ["", ","][below(2)] + ["", ".0", ".3"][below(3)] + ["", "e", "f", "g", "%", "G"][below(6)], format(a, spec), format(a, "015,.1f")),
    "misc": lambda c, a, b: a.is_finite() and b.is_finite() and (hash(a), int(a), float(a), round(a), a.as_integer_ratio(), a < b, a == b),
}
modes = [ROUND_05UP, ROUND_CEILING, ROUND_DOWN, ROUND_FLOOR, ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_UP]
for name, op in ops.items():
    check = 0
    for _ in range(12):
        limit, prec = [999999, 30, 12][below(3)], [1, 3, 9, 28][below(4)]
        c = Context(prec, modes[below(8)], -limit, max(limit, prec), 1, int(below(4) == 0), [], [])
        for letter in f"{op(c, number(), number())} {c}":
            check = (check * 31 + ord(letter)) % 1000003
    print(name, check)
for prec in (19, 28, 401, 1700):
    c = Context(prec, traps=[])
    nines, third = D("9" * prec), c.divide(1, 3)
    for tail in ("5" + "0" * 40, "5" + "0" * 39 + "1", "4" + "9" * 40):
        results = c.add(nines, D("0." + tail)), c.subtract(D(f"1E{prec}"), D("0." + tail)), c.add(third, D(f"{tail}E{-prec - 41}"))
        print([(str(result)[-8:], result.adjusted()) for result in results])
print([str(Context(traps=[]).create_decimal(text)) for text in ("-.5", "5.", ".", "-", "1.2.3", "-0.00", "0" * 18, "/")])
