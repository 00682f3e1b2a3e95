//! Doubles as Java 17 prints them. It generates digits until they single out the double, which is not always the
//! shortest spelling. `tests/spark/recorded/doubles.json` holds the samples that these rules must reproduce.

use std::cmp::Ordering;

use joinlens_core::Value;
use num_bigint::BigUint;

/// For a finite number other than zero.
pub(crate) fn double_text(number: f64) -> String {
    let size = number.abs();
    if (1e-3..1e7).contains(&size) {
        let shortest = Value::Double(number).to_string();
        if shortest.len() <= 15 {
            return shortest;
        }
    }
    let (digits, exponent) =
        if size.fract() == 0.0 && size < 2_f64.powi(63) { whole_digits(size as u64) } else { generated_digits(size) };
    let (digits, sign) = (digits.trim_end_matches('0'), if number < 0.0 { "-" } else { "" });
    let point_after = |count: usize| {
        let padded = format!("{digits:0<width$}", width = count + 1);
        format!("{sign}{}.{}", &padded[..count], &padded[count..])
    };
    match exponent {
        0..7 => point_after(exponent as usize + 1),
        -3..0 => format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        _ => format!("{}E{exponent}", point_after(1)),
    }
}

/// A whole number keeps all its digits but those below a quarter of the gap to the next double.
fn whole_digits(number: u64) -> (String, i32) {
    let unit = 10_u64.pow((1_u64 << number.ilog2().saturating_sub(54)).ilog10());
    let digits = ((number + unit / 2) / unit * unit).to_string();
    let exponent = digits.len() as i32 - 1;
    (digits, exponent)
}

/// The digits, and the power of ten of the first.
fn generated_digits(size: f64) -> (String, i32) {
    let (stored, biased) = (size.to_bits() & ((1 << 52) - 1), (size.to_bits() >> 52) as i32);
    let (mantissa, power_of_two) = if biased == 0 { (stored, -1074) } else { (stored | 1 << 52, biased - 1075) };
    let exact = format!("{size:.770e}");
    let mut exponent: i32 = exact.rsplit('e').next().and_then(|digits| digits.parse().ok()).unwrap_or(0);

    // `rest / unit` is what remains to be printed, and `slack / unit` the error that still reads back as `size`.
    let scaled = |number: u64, twos: i32, tens: i32| {
        (BigUint::from(number) << twos.max(0)) * BigUint::from(10_u8).pow(tens.max(0) as u32)
    };
    let mut rest = scaled(4 * mantissa, power_of_two, -exponent);
    let mut slack = scaled(if mantissa.is_power_of_two() { 1 } else { 2 }, power_of_two, -exponent);
    let unit = scaled(4, -power_of_two, exponent);

    let least_digits = if (-3..8).contains(&exponent) { 1 } else { 2 };
    let (mut digits, mut count) = (0_u64, 0);
    loop {
        digits = digits * 10 + u64::try_from(&rest / &unit).unwrap_or(0);
        count += 1;
        rest %= &unit;
        let (down, up) = (rest < slack, &rest + &slack > unit);
        if count >= least_digits && (down || up) {
            let nearer_up = match (&rest * 2_u8).cmp(&unit) {
                Ordering::Equal => digits % 2 == 1,
                order => order.is_gt(),
            };
            digits += u64::from(up && (!down || nearer_up));
            break;
        }
        rest *= 10_u8;
        slack *= 10_u8;
    }
    let digits = digits.to_string();
    exponent += digits.len() as i32 - count;
    (digits, exponent)
}
