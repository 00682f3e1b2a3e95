//! Rows, bytes and shares as short text, and back.

use crate::words::{counted, number};
use joinlens_planner::lab::Amount;
use yew::{Html, html};

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Count,
    Bytes,
    Share,
}

const COUNTS: [&str; 6] = ["", "thousand", "million", "billion", "trillion", "quadrillion"];
const BYTES: [&str; 7] = ["B", "KB", "MB", "GB", "TB", "PB", "EB"];

/// To three digits, or whole.
pub fn short(value: f64) -> String {
    let places = if value > 0.0 { (2.0 - value.log10().floor()).clamp(0.0, 12.0) as u32 } else { 0 };
    let (scaled, unit) = ((value * 10_f64.powi(places as i32)).round() as u64, 10_u64.pow(places));
    let fraction = (unit + scaled % unit).to_string();
    format!("{}.{}", number(scaled / unit), fraction[1..].trim_end_matches('0')).trim_end_matches('.').to_owned()
}

impl Unit {
    pub fn text(self, value: f64) -> String {
        let names = match self {
            Self::Share => return short(value * 100.0) + "%",
            Self::Count if value < 999_500.0 => return short(value),
            Self::Count => &COUNTS[..],
            Self::Bytes => &BYTES[..],
        };
        let power = ((value.max(1.0) * 1.0005).log10() / 3.0) as usize;
        match names.get(power) {
            Some(name) => format!("{} {name}", short(value / 1000_f64.powi(power as i32))),
            None => format!("10^{} {}", value.log10().round() as u32, names[0]).trim_end().to_owned(),
        }
    }

    /// What `text` writes, and also `2b`, `500k`, `1e9` and the `1.2 GiB` that Spark prints.
    pub fn read(self, text: &str) -> Option<f64> {
        let text = text.replace([' ', '%'], "").to_lowercase();
        let digits = text.trim_end_matches(char::is_alphabetic);
        let is_grouped = digits.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
        let (value, name) = (crate::client::parsed::<f64>(&digits.replace(',', "")).ok()?, &text[digits.len()..]);
        // `GiB` and `Gi` count in 1,024s.
        let binary =
            name.strip_suffix("ib").or(name.strip_suffix('i')).filter(|unit| self == Self::Bytes && unit.len() == 1);
        let base = if binary.is_some() { 1024_f64 } else { 1000.0 };
        let name = binary.unwrap_or(name);
        let power = match (self, name) {
            (_, "") => 0,
            (Self::Count, "k") => 1,
            (Self::Count, "t") => 4,
            (Self::Count, _) => COUNTS.iter().position(|own| own.starts_with(name))?,
            (Self::Bytes, _) => BYTES.iter().position(|own| own.to_lowercase().starts_with(name))?,
            (Self::Share, _) => return None,
        };
        is_grouped.then(|| if self == Self::Share { value / 100.0 } else { value * base.powi(power as i32) })
    }
}

pub fn rows(amount: Amount) -> String {
    match amount.exact {
        Some(rows) => counted(rows, "row"),
        None => {
            let count = Unit::Count.text(amount.rows);
            let about = if amount.is_bound { "over" } else { "≈" };
            format!("{about} {count} {}", if count == "1" { "row" } else { "rows" })
        }
    }
}

pub fn bytes(amount: Amount) -> String {
    if amount.exact == Some(0) {
        "0 B".to_owned()
    } else {
        format!("{} {}", if amount.is_bound { "over" } else { "≈" }, Unit::Bytes.text(amount.bytes))
    }
}

/// Text in which no line ends inside an estimate such as `≈ 1.5 TB`.
pub fn unbroken(text: &str) -> Html {
    let mut parts = text.split("≈ ");
    let estimate = |part: &str| {
        let (amount, rest) = part.split_at(part.match_indices(' ').nth(1).map_or(part.len(), |(at, _)| at));
        html! { <><span class="unbroken">{ "≈ " }{ amount }</span>{ rest }</> }
    };
    html! { <>{ parts.next() }{ parts.map(estimate).collect::<Html>() }</> }
}

/// The measure that leads, and the other.
pub fn both(amount: Amount, in_bytes: bool) -> [String; 2] {
    if in_bytes { [bytes(amount), rows(amount)] } else { [rows(amount), bytes(amount)] }
}

pub fn size(amount: Amount, in_bytes: bool) -> f64 {
    if in_bytes { amount.bytes } else { amount.rows }
}

#[cfg(test)]
mod tests {
    use super::Unit::{Bytes, Count, Share};

    #[test]
    fn amounts_read_back() {
        for (unit, value, text) in [
            (Bytes, 1.5e12, "1.5 TB"),
            (Bytes, 1e15, "1 PB"),
            (Count, 5e5, "500,000"),
            (Count, 2e9, "2 billion"),
            (Share, 0.0005, "0.05%"),
        ] {
            assert_eq!((unit.text(value).as_str(), unit.read(text)), (text, Some(value)));
        }
        assert_eq!(
            [Count.read("3k"), Count.read("1e9"), Bytes.read("1,5 TB"), Count.read("many")],
            [Some(3e3), Some(1e9), None, None]
        );
        assert_eq!(
            ["1.5 GiB", "2Ki", "7 TiB"].map(|text| Bytes.read(text)),
            [1_610_612_736.0, 2048.0, 7.0 * 1024_f64.powi(4)].map(Some)
        );
        assert_eq!([Bytes.text(999_900.0), Count.text(1e30)], ["1 MB", "10^30"]);
    }
}
