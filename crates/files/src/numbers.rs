//! Numbers with a decimal comma or thousands marks.

use crate::DecimalMark::{self, Comma, Point};

/// In Spark's spelling, if the text is a number with this mark.
pub(crate) fn respelt(text: &str, mark: DecimalMark) -> Option<String> {
    let (point, other) = if mark == Comma { (',', '.') } else { ('.', ',') };
    let (sign, unsigned) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
    let (whole, fraction) =
        unsigned.split_once(point).map_or((unsigned, None), |(whole, fraction)| (whole, Some(fraction)));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let groups: Vec<&str> = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    // Groups of two, before the last, are India's.
    let is_grouped = match &groups[..] {
        [first, middle @ .., last] => {
            let is_even = middle.iter().all(|group| group.len() == 3)
                || (mark == Point && !whole.contains(' ') && middle.iter().all(|group| group.len() == 2));
            first.len() <= 3 && !first.starts_with('0') && last.len() == 3 && is_even
        }
        _ => true,
    };
    let fits = is_grouped
        && groups.iter().all(|group| is_digits(group))
        && fraction.is_none_or(|fraction| is_digits(fraction.split(['E', 'e']).next().unwrap_or_default()));
    fits.then(|| {
        format!(
            "{sign}{}{}{}",
            groups.concat(),
            if fraction.is_some() { "." } else { "" },
            fraction.unwrap_or_default()
        )
    })
}

/// The marks under which every cell is a number. Digits with only spaces or several dots among them may be codes.
pub(crate) fn fitting_marks<'a>(
    cells: impl Iterator<Item = &'a str> + Clone,
    known: Option<DecimalMark>,
) -> Vec<DecimalMark> {
    let fits = |&mark: &DecimalMark| {
        let is_telling = |cell: &str| {
            cell.contains([',', '\u{a0}', '\u{202f}', '\'', '’'])
                || (cell.contains('.') && (mark == Point || known == Some(Comma)))
        };
        cells.clone().all(|cell| respelt(cell, mark).is_some()) && cells.clone().any(is_telling)
    };
    [Point, Comma].into_iter().filter(fits).collect()
}
