//! Numbers with a decimal comma or thousands marks, and amounts of money.

use crate::DecimalMark::{self, Comma, Point};

/// The longer before those that they start or end with.
const CURRENCIES: [&str; 38] = [
    "US$", "CA$", "AU$", "NZ$", "HK$", "R$", "A$", "C$", "$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "₱", "฿",
    "zł", "Kč", "kr.", "kr", "USD", "EUR", "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "CNY", "SEK", "NOK", "DKK", "PLN",
    "BRL",
];
const SPACES: [char; 3] = [' ', '\u{a0}', '\u{202f}'];
const MINUSES: [char; 3] = ['-', '−', '–'];

/// Rewrites a column's cells in Spark's spelling, and notes what they had.
pub(crate) struct NumberReader {
    mark: DecimalMark,
    reads_money: bool,
    pub has_dot: bool,
    pub has_comma: bool,
    /// A thousands mark that is neither of those nor a plain space.
    pub has_other_mark: bool,
    pub currency: Option<&'static str>,
    /// Whether a minus was written in another way than `-5`.
    pub has_other_minus: bool,
    /// Whether a cell was more than digits in brackets or before a hyphen, which codes are too.
    has_sure_number: bool,
}

impl NumberReader {
    pub fn new(mark: DecimalMark, reads_money: bool) -> Self {
        Self {
            mark,
            reads_money,
            has_dot: false,
            has_comma: false,
            has_other_mark: false,
            currency: None,
            has_other_minus: false,
            has_sure_number: false,
        }
    }

    /// Whether the cells so far are numbers rather than codes, which may have spaces or several dots among their digits.
    ///
    /// `known` is the file's decimal mark.
    pub fn is_convinced(&self, known: Option<DecimalMark>) -> bool {
        let has_telling_dot = self.has_dot && (self.mark == Point || known == Some(Comma));
        self.has_comma
            || self.has_other_mark
            || has_telling_dot
            || self.currency.is_some()
            || (self.has_other_minus && self.has_sure_number)
    }

    /// Whether the currency is one that is written with a decimal point.
    pub fn has_point_currency(&self) -> bool {
        matches!(
            self.currency,
            Some("$" | "US$" | "AU$" | "NZ$" | "HK$" | "A$" | "£" | "¥" | "￥" | "₹" | "₩" | "₪" | "₱" | "฿")
        )
    }

    /// Appends the number, if the cell is one with this mark.
    #[inline]
    pub fn respell(&mut self, cell: &str, out: &mut String) -> Option<()> {
        let unsigned = cell.strip_prefix('-').unwrap_or(cell);
        let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
        let is_bare = is_digit(unsigned.as_bytes().first()) && is_digit(unsigned.as_bytes().last());
        if !is_bare && self.reads_money {
            return self.respell_amount(cell, out);
        }
        self.has_sure_number = true;
        if unsigned.len() < cell.len() {
            out.push('-');
        }
        self.respell_digits(unsigned, out)
    }

    /// Takes signs and the currency off both ends, in any order: `-$4`, `$-4`, `($4)`, `$(4)`, `4 €-`.
    fn respell_amount(&mut self, cell: &str, out: &mut String) -> Option<()> {
        let mut rest = cell;
        let mut minuses = 0;
        let mut has_currency = false;
        loop {
            let starts_bare = rest.starts_with(|first: char| first.is_ascii_digit());
            if starts_bare && rest.ends_with(|last: char| last.is_ascii_digit()) {
                break;
            }
            if !has_currency && let Some(inner) = self.without_currency(rest) {
                has_currency = true;
                rest = inner.trim_matches(SPACES);
                // Excel's accounting format shows zero as a dash.
                if rest == "-" {
                    rest = "0";
                }
                continue;
            }
            let inner = match rest.strip_prefix(MINUSES) {
                Some(inner) => {
                    self.has_sure_number = true;
                    inner
                }
                None => rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).or(rest.strip_suffix(MINUSES))?,
            };
            self.has_other_minus |= !rest.starts_with('-');
            minuses += 1;
            rest = inner.trim_matches(SPACES);
        }
        match minuses {
            0 => {}
            1 => out.push('-'),
            _ => return None,
        }
        self.respell_digits(rest, out)
    }

    /// A column has one currency: `$5` and `€5` are not the same number.
    fn without_currency<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let without = |currency: &str| text.strip_prefix(currency).or_else(|| text.strip_suffix(currency));
        if let Some(currency) = self.currency {
            return without(currency);
        }
        // `EUR100` may be a code.
        let stands_apart = |currency: &str, rest: &str| {
            !currency.bytes().all(|byte| byte.is_ascii_alphabetic()) || rest.trim_matches(SPACES).len() < rest.len()
        };
        let (currency, rest) = CURRENCIES
            .into_iter()
            .find_map(|currency| Some((currency, without(currency).filter(|rest| stands_apart(currency, rest))?)))?;
        self.currency = Some(currency);
        Some(rest)
    }

    #[inline]
    fn respell_digits(&mut self, text: &str, out: &mut String) -> Option<()> {
        let (point, thousands) = if self.mark == Comma { (b',', b'.') } else { (b'.', b',') };
        let bytes = text.as_bytes();
        let mut at = copy_digits(bytes, out)?;
        let mut group = at;
        let mut groups = 1;
        let mut middle_group = None;
        let mut has_space = false;
        while at < bytes.len() && bytes[at] != point {
            let is_sound = match groups {
                1 => group <= 3 && bytes[0] != b'0',
                _ => *middle_group.get_or_insert(group) == group,
            };
            if !is_sound {
                return None;
            }
            at += match bytes[at..] {
                [mark, ..] if mark == thousands => self.note(mark),
                [b' ', ..] => {
                    has_space = true;
                    1
                }
                _ => {
                    self.has_other_mark = true;
                    text[at..]
                        .chars()
                        .next()
                        .filter(|mark| matches!(mark, '\u{a0}' | '\u{202f}' | '\'' | '’'))?
                        .len_utf8()
                }
            };
            group = copy_digits(&bytes[at..], out)?;
            at += group;
            groups += 1;
        }
        // Groups of two, before the last, are India's.
        let is_even =
            middle_group.is_none_or(|digits| digits == 3 || (digits == 2 && self.mark == Point && !has_space));
        if groups > 1 && (group != 3 || !is_even) {
            return None;
        }
        if at < bytes.len() {
            at += self.note(point);
            out.push('.');
            at += copy_digits(&bytes[at..], out)?;
            if at < bytes.len() {
                out.push_str(Some(&text[at..]).filter(|exponent| exponent.starts_with(['E', 'e']))?);
            }
        }
        Some(())
    }

    /// Notes a dot or a comma, and returns its length.
    #[inline]
    fn note(&mut self, mark: u8) -> usize {
        self.has_dot |= mark == b'.';
        self.has_comma |= mark == b',';
        1
    }
}

/// Appends the digits at the start, and returns their number if there are any.
#[inline]
fn copy_digits(bytes: &[u8], out: &mut String) -> Option<usize> {
    let before = out.len();
    for &digit in bytes.iter().take_while(|byte| byte.is_ascii_digit()) {
        out.push(char::from(digit));
    }
    Some(out.len() - before).filter(|&count| count > 0)
}
