//! Decimal arithmetic on unscaled values.

use ethnum::I256;

use crate::data::{DataType, text};

const POWERS_OF_TEN: [i128; 39] = {
    let mut powers = [1; 39];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounding {
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
}

#[inline]
pub(super) fn power_of_ten(exponent: u8) -> i128 {
    POWERS_OF_TEN[usize::from(exponent)]
}

#[inline]
pub fn fits(unscaled: i128, precision: u8) -> bool {
    unscaled.unsigned_abs() < power_of_ten(precision) as u128
}

/// A decimal divided by an integer, rounded half up to `result_scale`. `None` for a zero divisor or past 128 bits.
pub fn divide(unscaled: i128, scale: u8, by: i128, result_scale: u8) -> Option<i128> {
    quotient(unscaled, by, i32::from(result_scale) - i32::from(scale))
}

/// The shortest big-endian two's complement, as Java's `BigInteger.toByteArray` gives it.
pub fn bytes(unscaled: i128) -> impl AsRef<[u8]> {
    struct Tail([u8; 16], usize);
    impl AsRef<[u8]> for Tail {
        fn as_ref(&self) -> &[u8] {
            &self.0[self.1..]
        }
    }
    let sign_bits = if unscaled < 0 { unscaled.leading_ones() } else { unscaled.leading_zeros() };
    Tail(unscaled.to_be_bytes(), (sign_bits as usize - 1) / 8)
}

/// `value · 10^digits`.
fn widen(value: I256, digits: u32) -> Option<I256> {
    value.checked_mul(I256::new(10).checked_pow(digits)?)
}

/// `dividend · 10^digits / divisor`, rounded half up.
pub(super) fn quotient(dividend: i128, divisor: i128, digits: i32) -> Option<i128> {
    let Some(widened) = shift(dividend, digits.max(0), Rounding::HalfUp).filter(|_| digits >= 0) else {
        return wide_quotient(dividend.into(), divisor.into(), digits);
    };
    let size = (widened.unsigned_abs() + divisor.unsigned_abs() / 2).checked_div(divisor.unsigned_abs())?;
    Some(i128::try_from(size).ok()? * widened.signum() * divisor.signum())
}

/// The same in 256 bits, which is many times slower.
pub(super) fn wide_quotient(dividend: I256, divisor: I256, shift: i32) -> Option<i128> {
    let (dividend, divisor) = (widen(dividend, shift.max(0) as u32)?, widen(divisor, (-shift).max(0) as u32)?);
    let (quotient, rest) = dividend.checked_div_rem(divisor)?;
    let is_far = rest.unsigned_abs() * 2 >= divisor.unsigned_abs();
    (quotient + if is_far { dividend.signum() * divisor.signum() } else { I256::ZERO }).try_into().ok()
}

/// `unscaled · 10^shift`, rounded if the shift is negative.
#[inline]
pub(super) fn shift(unscaled: i128, shift: i32, rounding: Rounding) -> Option<i128> {
    if shift == 0 || unscaled == 0 {
        return Some(unscaled);
    }
    let unit = POWERS_OF_TEN.get(shift.unsigned_abs() as usize).copied();
    if shift > 0 {
        return unscaled.checked_mul(unit?);
    }
    let (quotient, rest) = unit.map_or((0, unscaled), |unit| (unscaled / unit, unscaled % unit));
    let against_half = (rest.unsigned_abs() * 2).cmp(&unit.map_or(u128::MAX, |unit| unit as u128));
    let away_from_zero = match rounding {
        Rounding::HalfUp => against_half.is_ge(),
        Rounding::HalfEven => against_half.is_gt() || against_half.is_eq() && quotient % 2 != 0,
        Rounding::Floor => rest < 0,
        Rounding::Ceiling => rest > 0,
    };
    Some(quotient + if away_from_zero { unscaled.signum() } else { 0 })
}

/// The nearest double to `unscaled · 10^-scale`.
#[inline]
pub(super) fn to_double(unscaled: i128, scale: i32) -> f64 {
    // Both operands are exact, so the one division rounds correctly.
    if unscaled.unsigned_abs() < 1 << 53 && (0..=18).contains(&scale) {
        return unscaled as i64 as f64 / power_of_ten(scale as u8) as i64 as f64;
    }
    text::parse_double(&format!("{unscaled}e{}", -scale)).unwrap_or(f64::NAN)
}

/// The digits that a finite double prints as, and their scale. Spark rounds those, not the binary value.
pub(super) fn from_double(value: f64) -> Option<(i128, i32)> {
    let printed = format!("{value:e}");
    let (mantissa, exponent) = printed.split_once('e')?;
    let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    Some((mantissa.replace('.', "").parse().ok()?, decimals - exponent.parse::<i32>().ok()?))
}

/// Precision and scale of a decimal, or of the decimal that holds an integer type.
pub(super) fn digits(data_type: &DataType) -> Option<(i32, i32)> {
    match data_type {
        DataType::Decimal(precision, scale) => Some(((*precision).into(), (*scale).into())),
        DataType::TinyInt => Some((3, 0)),
        DataType::SmallInt => Some((5, 0)),
        DataType::Int => Some((10, 0)),
        DataType::BigInt => Some((20, 0)),
        _ => None,
    }
}

pub(super) fn scale_of(data_type: &DataType) -> i32 {
    digits(data_type).map_or(0, |(_, scale)| scale)
}

/// A type of at most 38 digits. Digits after the point give way first, down to `least_scale` of them.
pub(super) fn bounded(precision: i32, scale: i32, least_scale: i32) -> DataType {
    let excess = (precision - i32::from(DataType::MAX_DIGITS)).max(0);
    DataType::Decimal((precision - excess).max(1) as u8, (scale - excess).max(scale.min(least_scale)) as u8)
}
