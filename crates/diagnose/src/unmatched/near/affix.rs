//! A prefix or a suffix that one table's keys have and the other's lack.

use std::cmp::Reverse;

use joinlens_core::visible;
use joinlens_query::Change;

const LONGEST: usize = 16;
const DELIMITERS: [char; 8] = ['.', '-', '_', ':', '/', '|', '@', '#'];
const VOTING_KEYS: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub enum Affix {
    Prefix(String),
    Suffix(String),
    /// All but so many parts between a delimiter: the first ones, or with a negative count the last.
    Beyond(char, i8),
}

impl Affix {
    /// The affix that most of these keys would match without. `is_known` says whether the other table has a key.
    pub fn commonest(keys: &[&str], is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let voters: Vec<&str> = keys.iter().copied().step_by(keys.len().div_ceil(VOTING_KEYS).max(1)).collect();
        let mut votes: Vec<(Self, usize)> = Vec::new();
        for key in &voters {
            for affix in Self::all_of(key).into_iter().filter(|affix| affix.removed(key).is_some_and(&is_known)) {
                match votes.iter_mut().find(|(known, _)| *known == affix) {
                    Some((_, count)) => *count += 1,
                    None => votes.push((affix, 1)),
                }
            }
        }
        // Of `EU` and `EU_`, the longer leaves less to clean.
        let left_over = |affix: &Self| voters.iter().filter_map(|key| affix.removed(key)).map(str::len).sum::<usize>();
        let (affix, count) = votes.into_iter().min_by_key(|(affix, count)| (Reverse(*count), left_over(affix)))?;
        // Keys that begin with one other key do so by chance: North East is not North.
        let mut rests = voters.iter().filter_map(|key| affix.removed(key)).filter(|rest| is_known(rest));
        let first = rests.next()?;
        (rests.any(|rest| rest != first) && 5 * count >= voters.len()).then_some(affix)
    }

    /// Those that end where letters, digits or marks begin, so that `C10` is not `C1` with a suffix.
    fn all_of(key: &str) -> Vec<Self> {
        let class = |character: char| (character.is_alphabetic(), character.is_numeric());
        let neighbours = key.chars().zip(key.char_indices().skip(1));
        let mut all = Vec::new();
        for (_, (at, _)) in neighbours.filter(|&(before, (_, after))| class(before) != class(after)) {
            let (start, end) = key.split_at(at);
            all.extend((start.len() <= LONGEST).then(|| Self::Prefix(start.to_owned())));
            // A+ is not A.
            let is_sign = end.chars().all(|character| "+-#".contains(character));
            all.extend((end.len() <= LONGEST && !is_sign).then(|| Self::Suffix(end.to_owned())));
        }
        for delimiter in DELIMITERS {
            let most = key.trim_end_matches(delimiter).matches(delimiter).count().min(4) as i8;
            all.extend((1..=most).flat_map(|count| [Self::Beyond(delimiter, count), Self::Beyond(delimiter, -count)]));
        }
        all
    }

    /// `None` if the text does not have it.
    pub fn removed<'a>(&self, text: &'a str) -> Option<&'a str> {
        match *self {
            Self::Prefix(ref prefix) => text.strip_prefix(prefix),
            Self::Suffix(ref suffix) => text.strip_suffix(suffix),
            Self::Beyond(delimiter, count) => {
                let nth = usize::from(count.unsigned_abs() - 1);
                match count > 0 {
                    true => text.match_indices(delimiter).nth(nth).map(|(at, _)| &text[..at]),
                    false => text.rmatch_indices(delimiter).nth(nth).map(|(at, _)| &text[at + 1..]),
                }
            }
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Prefix(prefix) => format!("the prefix “{}”", visible(prefix)),
            Self::Suffix(suffix) => format!("the suffix “{}”", visible(suffix)),
            Self::Beyond(delimiter, 1..) => format!("a suffix after “{delimiter}”"),
            Self::Beyond(delimiter, _) => format!("a prefix before “{delimiter}”"),
        }
    }

    pub fn change(&self) -> Change {
        match self {
            Self::Prefix(prefix) => Change::StripPrefix(prefix.clone()),
            Self::Suffix(suffix) => Change::StripSuffix(suffix.clone()),
            Self::Beyond(delimiter, count) => Change::Parts(delimiter.to_string(), *count),
        }
    }
}
