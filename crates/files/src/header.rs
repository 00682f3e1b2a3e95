//! Decides whether a table's first row holds names, by comparing each of its cells with those below it.

const SAMPLED_ROWS: usize = 60;

/// What a cell looks like.
#[derive(PartialEq)]
enum Kind {
    Number,
    /// A truth value, an address on the internet or a long hexadecimal id.
    Token,
    /// Digits among other things, as in `K101` or `2025-03-01`. Runs of digits are `9`, and runs of letters `a`.
    Code(String),
    Word,
}

fn kind(cell: &str) -> Kind {
    let is_number_part = |own: char| own.is_ascii_digit() || ".,'’eE".contains(own) || own.is_whitespace();
    let core = cell.trim_matches(|own: char| !own.is_alphanumeric());
    let is_hex_id = cell.len() >= 24 && cell.chars().all(|own| own.is_ascii_hexdigit() || own == '-');
    let is_boolean = cell.eq_ignore_ascii_case("true") || cell.eq_ignore_ascii_case("false");
    let is_address = cell.contains("://") || cell.split_once('@').is_some_and(|(_, host)| host.contains('.'));
    if core.starts_with(|own: char| own.is_ascii_digit()) && core.chars().all(is_number_part) {
        Kind::Number
    } else if is_hex_id || is_boolean || is_address {
        Kind::Token
    } else if cell.contains(|own: char| own.is_ascii_digit()) {
        let class = |own: char| match own {
            '0'..='9' => '9',
            _ if own.is_alphabetic() => 'a',
            _ => own,
        };
        let mut shape: Vec<char> = cell.chars().map(class).collect();
        shape.dedup();
        Kind::Code(shape.into_iter().collect())
    } else {
        Kind::Word
    }
}

/// Whether a cell is a number or a date, which a name seldom is.
pub(crate) fn is_value(cell: &str) -> bool {
    match kind(cell) {
        Kind::Number => true,
        Kind::Code(shape) => (shape.starts_with('9') || shape == "a 9, 9") && shape.matches('9').count() > 1,
        Kind::Token | Kind::Word => false,
    }
}

/// What one column says of its first cell. The strongest comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    None,
    MayBeName,
    Data,
    Name,
}

fn is_year(cell: &str) -> bool {
    cell.len() == 4 && matches!(cell.parse(), Ok(1900..=2100_u16))
}

fn evidence(first: &str, below: &[&str]) -> Evidence {
    let own = kind(first);
    let most = |test: &dyn Fn(&str) -> bool| 2 * below.iter().filter(|cell| test(cell)).count() > below.len();
    let letters = |cell: &str| cell.chars().filter(|own| own.is_alphabetic()).collect::<String>();
    let is_alike = most(&|cell| kind(cell) == own);
    match own {
        Kind::Number if is_year(first) && !most(&|cell| cell.len() == 4 && !cell.contains('.')) => Evidence::MayBeName,
        Kind::Number | Kind::Token if is_alike || below.is_empty() => Evidence::Data,
        // `q1` above `a1` may be a name; `K1` above `K2` is not.
        Kind::Code(_) if is_alike => {
            let is_long = first.bytes().filter(u8::is_ascii_digit).count() >= 3;
            if is_long || most(&|cell| letters(cell) == letters(first)) { Evidence::Data } else { Evidence::None }
        }
        Kind::Code(_) if most(&|cell| kind(cell) == Kind::Number) => Evidence::Name,
        Kind::Word if most(&|cell| is_value(cell) || kind(cell) == Kind::Token) => Evidence::Name,
        Kind::Word if most(&|cell| matches!(kind(cell), Kind::Code(_))) => Evidence::MayBeName,
        _ => Evidence::None,
    }
}

/// Whether the row's numbers count its columns, as in `country,2023,2024` or `0,1,2`.
fn counts_columns(row: &[Option<String>]) -> bool {
    let cells: Vec<&str> = row.iter().map(|cell| cell.as_deref().unwrap_or_default().trim()).collect();
    let labels = cells.iter().take_while(|cell| !is_value(cell)).count();
    let numbers: Vec<&str> = cells.iter().copied().filter(|cell| is_value(cell)).collect();
    let Some(whole) = numbers.iter().map(|cell| cell.parse::<i32>().ok()).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let steps_by = |step: i64| whole.windows(2).all(|pair| i64::from(pair[1]) - i64::from(pair[0]) == step);
    if numbers.iter().all(|cell| is_year(cell)) {
        whole.len() >= 2 && [1, -1, 5, 10].into_iter().any(steps_by)
    } else {
        whole.len() >= 3 && steps_by(1) && (whole[0] == 0 || (whole[0] == 1 && labels > 0))
    }
}

/// The strongest evidence in any column.
fn verdict(block: &[Vec<Option<String>>]) -> Evidence {
    let Some((first, rows)) = block.split_first() else { return Evidence::None };
    if counts_columns(first) && !rows.first().is_some_and(|row| counts_columns(row)) {
        return Evidence::Name;
    }
    let of_column = |at: usize| {
        let below: Vec<&str> = rows.iter().take(SAMPLED_ROWS).filter_map(|row| filled(row, at)).collect();
        Some(evidence(filled(first, at)?, &below))
    };
    (0..first.len()).filter_map(of_column).max().unwrap_or(Evidence::None)
}

fn filled(row: &[Option<String>], at: usize) -> Option<&str> {
    let cell = row.get(at)?.as_deref()?.trim();
    (!crate::nulls::is_usual(cell)).then_some(cell)
}

/// Whether the first row holds names. It does, unless its cells are like the values below them.
pub fn has_header(block: &[Vec<Option<String>>]) -> bool {
    verdict(block) != Evidence::Data
}

/// Whether the first row has a word above values, or counts the columns.
pub(crate) fn is_surely_header(block: &[Vec<Option<String>>]) -> bool {
    verdict(block) == Evidence::Name
}
