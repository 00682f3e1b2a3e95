//! What a column's name says of it as a key.

use crate::name_words;

const IDS: &str = "id ids key code no nr num number uuid guid sk pk fk ref sku";
const MEASURES: &str = "amount amt total subtotal qty quantity price cost fee revenue sales count value balance sum \
    tax discount weight age score";
const PERIODS: &str = "year month day week quarter hour minute second";
const LABELS: &str = "name title description label comment note notes";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Id,
    /// An amount, which is never a key.
    Measure,
    /// A part of a date, which is a key only with other columns.
    Period,
    /// Words for people, which unrelated tables share by chance.
    Label,
    Other,
}

/// How two columns' names relate.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kinship {
    /// They name one thing, as `customer_id` does with `customerID`, or with the `id` of `customers`.
    Related,
    Unknown,
    /// They are the ids of two things, as `shop_id` and `product_id` are.
    Different,
}

pub(super) struct Words {
    pub meaning: Meaning,
    /// The name in lower case, with no punctuation and no one-letter prefix such as `o_`.
    pub plain: String,
    /// What it identifies: `customer` for `customer_id`, and nothing for a bare `id`.
    thing: String,
    /// The table's name, less a plural's ending.
    owner: String,
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

impl Words {
    pub fn new(table: &str, column: &str) -> Self {
        let mut parts = name_words(column);
        if parts.len() > 1 && parts[0].len() == 1 {
            parts.remove(0);
        }
        let plain = parts.concat();
        let last = parts.last().map_or("", String::as_str);
        let glued_id = ["key", "num", "code", "id"].into_iter().find(|end| last.len() > 5 && last.ends_with(end));
        let id = if is_among(last, IDS) { Some(last) } else { glued_id };
        let meaning = match id {
            Some(_) => Meaning::Id,
            None if parts.iter().any(|word| is_among(word, MEASURES)) => Meaning::Measure,
            None if is_among(&plain, PERIODS) => Meaning::Period,
            None if is_among(&plain, LABELS) => Meaning::Label,
            None => Meaning::Other,
        };
        let thing = plain[..plain.len() - id.map_or(0, str::len)].to_owned();
        let table = name_words(table).pop().unwrap_or_default();
        let owner = table.strip_suffix("ies").unwrap_or(table.trim_end_matches('s')).to_owned();
        Self { meaning, plain, thing, owner }
    }

    pub fn is_bare_id(&self) -> bool {
        self.plain == "id"
    }

    /// Of this column as a reference to the target.
    pub fn kinship(&self, target: &Self) -> Kinship {
        let names_the_table = |own: &Self, other: &Self| {
            (other.thing.is_empty() || other.meaning == Meaning::Label)
                && other.owner.len() > 2
                && own.thing.trim_end_matches(['y', 's']).ends_with(&other.owner)
                && (other.thing.is_empty() || own.meaning != Meaning::Id)
        };
        let has_same_thing = !target.thing.is_empty() && target.meaning == Meaning::Id && self.thing == target.thing;
        if self.is_bare_id() && target.is_bare_id() {
            // Most often each is its own table's.
            Kinship::Unknown
        } else if self.plain == target.plain
            || has_same_thing
            || names_the_table(self, target)
            || names_the_table(target, self)
        {
            Kinship::Related
        } else if [self, target].iter().all(|name| name.meaning == Meaning::Id && !name.thing.is_empty()) {
            Kinship::Different
        } else {
            Kinship::Unknown
        }
    }
}
