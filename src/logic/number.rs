//! Exact rational numbers of any size.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU64;
use std::ops::{Add, Div, Mul, Neg, Sub};

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

/// A literal with a greater exponent is refused, since its value would be written out.
pub const MAX_EXPONENT: u32 = 10_000;

/// Each number has one form: in lowest terms, and small if it can be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(Form);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    /// Neither part is beyond `i64::MAX` in size, so sums of products fit an `i128`.
    Small(i64, NonZeroU64),
    Big(Box<RBig>),
}

use Form::{Big, Small};

const WHOLE: NonZeroU64 = NonZeroU64::MIN;

impl Number {
    pub const ZERO: Self = Self(Small(0, WHOLE));
    pub const ONE: Self = Self(Small(1, WHOLE));

    /// Reads `-3`, `2/3`, `1.5` or `1.5E-3`.
    pub fn parse(text: &str) -> Option<Self> {
        let integer =
            |digits: &str| digits.parse::<IBig>().ok().map(|it| Self::from_big(it.into()));
        if let Some((numerator, denominator)) = text.split_once('/') {
            return Some(&integer(numerator)? / &integer(denominator).filter(|it| !it.is_zero())?);
        }
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent =
            exponent.parse::<i64>().ok().filter(|it| it.unsigned_abs() <= MAX_EXPONENT.into())?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (digits, shift) =
            (integer(&format!("{whole}{fraction}"))?, exponent - fraction.len() as i64);
        let power = Self::from_big(UBig::from(10_u8).pow(shift.unsigned_abs() as usize).into());
        Some(if shift < 0 { &digits / &power } else { &digits * &power })
    }

    /// With a point, if it has finitely many decimal places.
    pub fn decimal(&self) -> Option<String> {
        let (numerator, denominator) = self.big().into_parts();
        let most = denominator.bit_len();
        let scaled = numerator.unsigned_abs() * UBig::from(10_u8).pow(most);
        let digits =
            (&scaled % &denominator).is_zero().then(|| (scaled / denominator).to_string())?;
        let digits = "0".repeat((most + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - most);
        let sign = if self.is_negative() { "-" } else { "" };
        Some(format!("{sign}{whole}.{:0<1}", fraction.trim_end_matches('0')))
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0, _))
    }

    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Small(1, WHOLE))
    }

    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Small(numerator, _) => *numerator < 0,
            Big(big) => big.sign() == dashu_base::Sign::Negative,
        }
    }

    #[inline]
    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Small(_, denominator) => *denominator == WHOLE,
            Big(big) => big.denominator().is_one(),
        }
    }

    /// How many machine words it takes besides its own.
    #[inline]
    pub fn words(&self) -> usize {
        let Big(big) = &self.0 else { return 0 };
        1 + (big.numerator().bit_len() + big.denominator().bit_len()) / 64
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Small(numerator, denominator) => numerator.div_euclid(denominator.get() as i64).into(),
            Big(big) => Self::from_big(big.floor().into()),
        }
    }

    pub fn ceiling(&self) -> Self {
        -&(-self).floor()
    }

    pub fn truncate(&self) -> Self {
        if self.is_negative() { self.ceiling() } else { self.floor() }
    }

    /// To the nearest integer. A tie goes to the even one.
    pub fn round(&self) -> Self {
        let (two, raised) = (Self::from(2), self + &Self::ratio(1, 2));
        if raised.is_integer() { &(&raised / &two).floor() * &two } else { raised.floor() }
    }

    /// What is left after the greatest multiple of `modulus`, which is positive, that fits.
    pub fn modulo(&self, modulus: &Self) -> Self {
        self - &(&(self / modulus).floor() * modulus)
    }

    pub fn denominator(&self) -> Self {
        match &self.0 {
            Small(_, denominator) => (denominator.get() as i64).into(),
            Big(big) => Self::from_big(big.denominator().clone().into()),
        }
    }

    /// `a * b + c * d`. Its products may be too large to be small, though the sum is not.
    #[inline]
    pub fn sum_of_products([a, b, c, d]: [&Self; 4]) -> Self {
        if let [Small(a, WHOLE), Small(b, WHOLE), Small(c, WHOLE), Small(d, WHOLE)] =
            [&a.0, &b.0, &c.0, &d.0]
            && let Ok(sum) =
                i64::try_from(i128::from(*a) * i128::from(*b) + i128::from(*c) * i128::from(*d))
        {
            return sum.into();
        }
        &(a * b) + &(c * d)
    }

    /// The greatest number of which both are whole multiples. It is 0 only if both are.
    #[inline]
    pub fn gcd(&self, other: &Self) -> Self {
        match (&self.0, &other.0) {
            (Small(a, WHOLE), Small(b, WHOLE)) => {
                (gcd(a.unsigned_abs(), b.unsigned_abs()) as i64).into()
            }
            _ => {
                let ((a, b), (c, d)) = (self.big().into_parts(), other.big().into_parts());
                Self::from_big(RBig::from_parts((a * &d).gcd(c * &b).into(), b * d))
            }
        }
    }

    #[inline]
    fn ratio(numerator: i128, denominator: u128) -> Self {
        let size = numerator.unsigned_abs();
        if let (Ok(size), Ok(denominator)) = (i64::try_from(size), i64::try_from(denominator)) {
            let common = gcd(size as u64, denominator as u64) as i64;
            let reduced =
                NonZeroU64::new((denominator / common) as u64).expect("no division by zero");
            return Self(Small(numerator as i64 / common, reduced));
        }
        Self::from_big(RBig::from_parts(numerator.into(), denominator.into()))
    }

    fn from_big(big: RBig) -> Self {
        let numerator = i64::try_from(big.numerator()).ok().filter(|&it| it != i64::MIN);
        let denominator =
            i64::try_from(big.denominator()).ok().and_then(|it| NonZeroU64::new(it as u64));
        Self(numerator.zip(denominator).map_or_else(|| Big(big.into()), |it| Small(it.0, it.1)))
    }

    fn big(&self) -> RBig {
        match &self.0 {
            Small(numerator, WHOLE) => (*numerator).into(),
            Small(numerator, denominator) => {
                RBig::from_parts((*numerator).into(), denominator.get().into())
            }
            Big(big) => (**big).clone(),
        }
    }

    #[cold]
    fn slowly<T>(&self, other: &Self, operation: fn(&RBig, &RBig) -> T) -> T {
        match (&self.0, &other.0) {
            (Big(left), Big(right)) => operation(left, right),
            (Big(left), _) => operation(left, &other.big()),
            (_, Big(right)) => operation(&self.big(), right),
            _ => operation(&self.big(), &other.big()),
        }
    }
}

/// Stein's algorithm, after one step of Euclid's.
#[inline]
fn gcd(a: u64, b: u64) -> u64 {
    let (mut a, large) = (a.min(b), a.max(b));
    let mut b = match a {
        0 => return large,
        1 => return 1,
        _ => large % a,
    };
    let twos = (a | b).trailing_zeros();
    a >>= a.trailing_zeros();
    while b != 0 {
        b >>= b.trailing_zeros();
        (a, b) = (a.min(b), a.abs_diff(b));
    }
    a << twos
}

impl From<i64> for Number {
    #[inline]
    fn from(integer: i64) -> Self {
        if integer == i64::MIN {
            Self::from_big(integer.into())
        } else {
            Self(Small(integer, WHOLE))
        }
    }
}

impl Default for Number {
    fn default() -> Self {
        Self::ZERO
    }
}

#[inline]
fn wide(denominator: &NonZeroU64) -> i128 {
    denominator.get().into()
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: Self) -> Number {
        match (&self.0, &other.0) {
            (Small(a, WHOLE), Small(c, WHOLE)) if let Some(sum) = a.checked_add(*c) => sum.into(),
            (Small(a, b), Small(c, d)) if b == d => {
                Number::ratio(i128::from(*a) + i128::from(*c), wide(b) as u128)
            }
            (Small(a, b), Small(c, d)) => Number::ratio(
                i128::from(*a) * wide(d) + i128::from(*c) * wide(b),
                (wide(b) * wide(d)) as u128,
            ),
            _ => Number::from_big(self.slowly(other, |a, b| a + b)),
        }
    }
}

impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: Self) -> Number {
        match (&self.0, &other.0) {
            (Small(a, WHOLE), Small(c, WHOLE)) if let Some(product) = a.checked_mul(*c) => {
                product.into()
            }
            (Small(a, b), Small(c, d)) => {
                Number::ratio(i128::from(*a) * i128::from(*c), (wide(b) * wide(d)) as u128)
            }
            _ => Number::from_big(self.slowly(other, |a, b| a * b)),
        }
    }
}

/// Panics if the divisor is zero.
impl Div for &Number {
    type Output = Number;

    #[inline]
    fn div(self, other: Self) -> Number {
        match (&self.0, &other.0) {
            _ if other.is_one() => self.clone(),
            (Small(a, WHOLE), Small(c, WHOLE)) if a % c == 0 => (a / c).into(),
            (Small(a, b), Small(c, d)) => Number::ratio(
                i128::from(a * c.signum()) * wide(d),
                wide(b) as u128 * u128::from(c.unsigned_abs()),
            ),
            _ => Number::from_big(self.slowly(other, |a, b| a / b)),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline]
    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Neg for &Number {
    type Output = Number;

    #[inline]
    fn neg(self) -> Number {
        Number(match &self.0 {
            Small(numerator, denominator) => Small(-numerator, *denominator),
            Big(big) => Big(Box::new(-&**big)),
        })
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a, b), Small(c, d)) => {
                (i128::from(*a) * wide(d)).cmp(&(i128::from(*c) * wide(b)))
            }
            _ => self.slowly(other, RBig::cmp),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An integer, or `n/d`.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.big().fmt(out)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_path_agrees_with_big_numbers_around_its_limits() {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut part = || match rng.u8(..4) {
            0 => i128::from(rng.i64(..)),
            1 => (1 << [31, 32, 62, 63, 64][rng.usize(..5)]) * rng.i128(-1..2) + rng.i128(-2..3),
            _ => rng.i128(-6..7),
        };
        for _ in 0..20_000 {
            let [a, b] = [(); 2]
                .map(|()| RBig::from_parts(part().into(), part().unsigned_abs().max(1).into()));
            let [x, y] = [&a, &b].map(|it| Number::from_big(it.clone()));
            let expected = [&a + &b, &a - &b, &a * &b, a.floor().into()].map(Number::from_big);
            assert_eq!([&x + &y, &x - &y, &x * &y, x.floor()], expected);
            assert_eq!(x.cmp(&y), a.cmp(&b));
            if !y.is_zero() {
                assert_eq!(&x / &y, Number::from_big(&a / &b));
                let [p, q] = [&x, &y].map(|it| it / &x.gcd(&y));
                assert!(p.is_integer() && q.is_integer() && p.gcd(&q).is_one());
            }
        }
    }

    #[test]
    fn literals_are_read_and_written_exactly() {
        for (text, decimal) in
            [("-75e-2", "-0.75"), ("+2.5E2", "250.0"), ("-0", "0.0"), ("1/80", "0.0125")]
        {
            assert_eq!(Number::parse(text).unwrap().decimal().unwrap(), decimal);
        }
        assert_eq!(Number::parse("2/6").unwrap().decimal(), None);
        assert_eq!([Number::parse("1/0"), Number::parse("1e99999")], [None, None]);
        let rounded = ["2.5", "3.5", "-2.5", "2.6"].map(|it| Number::parse(it).unwrap().round());
        assert_eq!(rounded, [2, 4, -2, 3].map(Number::from));
    }
}
