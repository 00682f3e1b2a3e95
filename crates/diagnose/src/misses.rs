//! Rows that miss for a NULL key, and keys of two types.

use joinlens_core::{Code, DataType, Error, JoinType, Side, Value, common_type, parse};
use joinlens_query::{Change, JoinEdit, Key, Step};

use crate::Setup;
use crate::finding::{Finding, Fix, Kind, Severity};
use crate::near::date_patterns;
use crate::rules::null_keys_message;
use crate::subject::Subject;
use crate::words::{first_few, spelt};

pub fn null_keys(subject: &Subject<'_>) -> Option<Finding> {
    let nulls = Side::BOTH.map(|side| subject.ledger.side(side).null_keys);
    let mut message = null_keys_message(subject.names, nulls, subject.join.null_safe)?;
    message += match (nulls[0], subject.how.keeps_unmatched(Side::Left)) {
        (0, _) => ".",
        (_, true) => ", so the left ones are kept without a match.",
        (_, false) => ", so the left ones are dropped.",
    };
    if subject.how == JoinType::Anti && nulls[1] > 0 {
        message += " NOT IN would give no rows at all, because of the NULL on the right.";
    }
    let is_nan = |value: Value<'_>| matches!(value, Value::Double(number) if number.is_nan());
    if subject.keys(Side::Left).iter().any(|&at| {
        subject.column(Side::Left, at).data_type() == DataType::Double
            && subject.column(Side::Left, at).iter().any(is_nan)
    }) {
        message += " NaN is not NULL: it matches NaN.";
    }
    let is_expected = subject.is_hierarchy() && subject.how.keeps_unmatched(Side::Left);
    let fixes = (nulls[0] > 0 && nulls[1] > 0).then(|| Fix::new("Let NULL match NULL", [JoinEdit::SetNullSafe(true)]));
    let finding = Finding::new(
        Kind::NullKeys,
        if is_expected { Severity::Fact } else { Severity::Warning },
        nulls[0] + nulls[1],
        message,
    );
    Some(Finding { evidence: subject.key_evidence(|key| key.has_null), fixes: fixes.into_iter().collect(), ..finding })
}

/// A key whose two columns have different types.
struct Mixed<'a> {
    setup: Setup<'a>,
    columns: [usize; 2],
    types: [DataType; 2],
}

impl<'a> Mixed<'a> {
    fn all(setup: Setup<'a>) -> impl Iterator<Item = Self> {
        let mixed = move |key: &Key| {
            let columns = [
                setup.tables[0].resolve(key.name(Side::Left)).ok()?,
                setup.tables[1].resolve(key.name(Side::Right)).ok()?,
            ];
            let types = Side::BOTH.map(|side| setup.column(side, columns[side]).data_type());
            (types[0] != types[1]).then_some(Self { setup, columns, types })
        };
        setup.join.on.iter().filter_map(mixed)
    }

    fn start(&self) -> String {
        let [left, right] = Side::BOTH.map(|side| {
            format!(
                "{} is {} in {}",
                self.setup.name(side, self.columns[side]),
                self.types[side],
                self.setup.names[side]
            )
        });
        format!("{left}, but {right}")
    }

    fn edit(&self, side: Side, change: Change) -> JoinEdit {
        JoinEdit::AddStep(side, Step::clean(self.setup.name(side, self.columns[side]), change))
    }

    fn cleaned(&self, side: Side, label: String, changes: Vec<Change>) -> Fix {
        Fix::new(label, changes.into_iter().map(|change| self.edit(side, change)))
    }

    fn as_text(&self) -> Fix {
        let sides = Side::BOTH.into_iter().filter(|&side| self.types[side] != DataType::String);
        Fix::new("Compare both as text", sides.map(|side| self.edit(side, Change::Cast(DataType::String))))
    }

    fn failure(&self) -> Option<Finding> {
        let setup = self.setup;
        let Some(common) = common_type(self.types[0], self.types[1]) else {
            let message = format!("{}. Spark refuses to compare them (DATATYPE_MISMATCH).", self.start());
            let to_number = Side::BOTH
                .into_iter()
                .find(|&side| self.types[side] == DataType::Boolean && self.types[side.other()].is_numeric());
            let fix = to_number.map_or_else(
                || self.as_text(),
                |side| {
                    self.cleaned(side, "Read true as 1 and false as 0".to_owned(), vec![Change::Cast(DataType::BigInt)])
                },
            );
            let evidence =
                Side::BOTH.map(|side| setup.evidence(side, 0..setup.tables[side].rows() as u32, &[self.columns[side]]));
            return Some(Finding {
                evidence,
                fixes: vec![fix],
                ..Finding::new(Kind::KeyTypeMismatch, Severity::Problem, setup.tables[0].rows() as u64, message)
            });
        };
        let side = Side::BOTH.into_iter().find(|&side| self.types[side] == DataType::String)?;
        let column = setup.column(side, self.columns[side]);
        let bad: Vec<u32> = (0..column.len() as u32)
            .filter(|&row| column.get(row as usize).as_str().is_some_and(|text| parse(text, common).is_err()))
            .collect();
        let values = || bad.iter().map(|&row| column.get(row as usize));
        let message = format!(
            "{}. Spark casts the text to {common}, and the job fails with CAST_INVALID_INPUT at {}.",
            self.start(),
            first_few(values().map(spelt)),
        );
        let mut fixes = vec![
            self.as_text(),
            self.cleaned(
                side,
                format!("Read the text as {common}, and as NULL where it is none"),
                vec![Change::Cast(common)],
            ),
        ];
        if common == DataType::Date {
            let dates = date_patterns(values().filter_map(Value::as_str));
            fixes.splice(
                ..0,
                dates.into_iter().map(|(label, patterns)| {
                    self.cleaned(side, label, vec![Change::Dates(patterns), Change::Cast(common)])
                }),
            );
        }
        let mut finding =
            Finding { fixes, ..Finding::new(Kind::KeyTypeMismatch, Severity::Problem, bad.len() as u64, message) };
        finding.evidence[side] = setup.evidence(side, bad.iter().copied(), &[self.columns[side]]);
        (!bad.is_empty()).then_some(finding)
    }
}

/// Why the join failed, if its keys' types are the reason.
pub fn failed_types(setup: Setup<'_>, error: &Error) -> Option<Finding> {
    let is_of_types = matches!(error.code, Code::CastInvalidInput | Code::BinaryOpDiffTypes);
    Mixed::all(setup).filter(|_| is_of_types).find_map(|mixed| mixed.failure())
}

/// Two types that Spark compares, but not always as one would expect.
pub fn mixed_types(subject: &Subject<'_>) -> Option<Finding> {
    use DataType::{BigInt, Date, Decimal, Double, String, Timestamp};
    Mixed::all(**subject).find_map(|mixed| {
        let common = common_type(mixed.types[0], mixed.types[1])?;
        let effect = match mixed.types {
            [String, _] | [_, String] if common.is_numeric() => {
                "so “007” and “7” are one key, and a single text that is no number would fail the job"
            }
            [String, _] | [_, String] => "so a single text that does not fit would fail the job",
            [Date, Timestamp] | [Timestamp, Date] => "so a date matches only midnight",
            [Double, BigInt | Decimal { .. }] | [BigInt | Decimal { .. }, Double] => {
                "so numbers that differ after about 15 digits match"
            }
            _ => return None,
        };
        let message = format!("{}. Spark compares them as {common}, {effect}.", mixed.start());
        let fixes = match Side::BOTH
            .into_iter()
            .find(|&side| mixed.types[side] == Timestamp && mixed.types[side.other()] == Date)
        {
            Some(side) => vec![mixed.cleaned(side, "Compare the days only".to_owned(), vec![Change::Cast(Date)])],
            None => mixed.types.contains(&String).then(|| mixed.as_text()).into_iter().collect(),
        };
        let finding =
            Finding::new(Kind::KeyTypeMismatch, Severity::Warning, subject.ledger.side(Side::Left).unmatched, message);
        Some(Finding { evidence: subject.key_evidence(|_| true), fixes, ..finding })
    })
}
