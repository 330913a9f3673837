//! Numbers of about 106 bits, as the unevaluated sum of two floats (Dekker, 1971).

// SAFETY: the compiler's built-ins define them with these signatures, as Wasm's own instructions.
unsafe extern "C" {
    pub safe fn sqrt(value: f64) -> f64;
    pub safe fn floor(value: f64) -> f64;
}

#[derive(Clone, Copy)]
pub struct Double {
    pub high: f64,
    pub low: f64,
}

/// The leading 26 bits. The value must be below 2^996.
#[inline(always)]
const fn upper_half(value: f64) -> f64 {
    let spread = value * 134_217_729.0;
    spread - (spread - value)
}

impl Double {
    #[inline(always)]
    pub const fn of(value: f64) -> Self {
        Self { high: value, low: 0.0 }
    }

    /// The exact sum, if `large` is zero or has at least the exponent of `small`.
    #[inline(always)]
    pub const fn ordered_sum(large: f64, small: f64) -> Self {
        let high = large + small;
        Self { high, low: small - (high - large) }
    }

    /// The exact product.
    #[inline(always)]
    pub const fn product(a: f64, b: f64) -> Self {
        let (a_high, b_high) = (upper_half(a), upper_half(b));
        let (a_low, b_low, high) = (a - a_high, b - b_high, a * b);
        Self { high, low: a_high * b_high - high + a_high * b_low + a_low * b_high + a_low * b_low }
    }

    #[inline(always)]
    pub const fn plus(self, other: Self) -> Self {
        let high = self.high + other.high;
        let share = high - self.high;
        Self::ordered_sum(high, (self.high - (high - share)) + (other.high - share) + self.low + other.low)
    }

    #[inline(always)]
    pub const fn times(self, other: Self) -> Self {
        let main = Self::product(self.high, other.high);
        Self::ordered_sum(main.high, main.low + (self.high * other.low + self.low * other.high))
    }

    /// `dividend / self`. The parts of the result may overlap by a bit.
    #[inline(always)]
    pub const fn dividing(self, dividend: f64) -> Self {
        let inverse = 1.0 / self.high;
        let high = dividend * inverse;
        let back = Self::product(high, self.high);
        Self { high, low: (dividend - back.high - back.low - high * self.low) * inverse }
    }

    /// Of a positive number, by one Newton step.
    #[inline(always)]
    pub fn square_root(self) -> Self {
        let high = sqrt(self.high);
        let square = Self::product(high, high);
        Self { high, low: (self.high - square.high - square.low + self.low) / (2.0 * high) }
    }

    #[inline(always)]
    pub const fn rounded(self) -> f64 {
        self.high + self.low
    }
}
