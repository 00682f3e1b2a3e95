//! Conditions in time as the author of an element or a lesson writes them: the left column among the right ones.

use joinlens_core::{Direction, TimeCondition};

/// Reads `valid_from <= day < valid_to`. With a second `<=` the end is included.
pub fn read_within(text: &str) -> Option<TimeCondition> {
    let (from, rest) = text.split_once("<=")?;
    let (at, to) = rest.split_once('<')?;
    let included = to.strip_prefix('=');
    Some(TimeCondition::within(name(at)?, Some(name(from)?), Some(name(included.unwrap_or(to))?), included.is_some()))
}

/// Reads `traded_at >= quoted_at`. With `<=` it looks forward.
pub fn read_as_of(text: &str) -> Option<TimeCondition> {
    [(">=", Direction::Backward), ("<=", Direction::Forward)].into_iter().find_map(|(sign, direction)| {
        let (at, column) = text.split_once(sign)?;
        Some(TimeCondition::as_of(name(at)?, name(column)?, direction))
    })
}

fn name(text: &str) -> Option<String> {
    let name = text.trim();
    (!name.is_empty() && !name.contains(['<', '>', '='])).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_conditions_are_read() {
        let read = |text| read_within(text).or_else(|| read_as_of(text)).map(|time| time.to_string());
        assert_eq!(read("start date <= day < end").unwrap(), "day within [start date, end)");
        assert_eq!(read("a<=b<=c").unwrap(), "b within [a, c]");
        assert_eq!(read("day >= since").unwrap(), "latest since at or before day");
        assert_eq!(read("day <= due").unwrap(), "first due at or after day");
        assert_eq!(["", "day", "a < b < c", "a <= b <", "a >= b >= c", "a > b"].map(read), [const { None }; 6]);
    }
}
