//! `spark.conf`: the settings that we model, with Spark's defaults.

use joinlens_core::{Code, Result};
use joinlens_plan::Place;
use joinlens_planner::spark::Settings;

use joinlens_frame::problem::unsupported;

const PREFIX: &str = "spark.sql.";
/// Only the first five can be changed; the others can be read, and set to what they are.
const DEFAULTS: [(&str, &str); 17] = [
    ("autoBroadcastJoinThreshold", "10485760b"),
    ("cbo.enabled", "false"),
    ("cbo.joinReorder.enabled", "false"),
    ("adaptive.enabled", "true"),
    ("shuffle.partitions", "200"),
    ("cbo.joinReorder.dp.threshold", "12"),
    ("cbo.joinReorder.card.weight", "0.7"),
    ("adaptive.coalescePartitions.enabled", "true"),
    ("adaptive.skewJoin.enabled", "true"),
    ("adaptive.localShuffleReader.enabled", "true"),
    ("adaptive.maxShuffledHashJoinLocalMapThreshold", "0b"),
    ("optimizer.runtime.bloomFilter.enabled", "true"),
    ("join.preferSortMergeJoin", "true"),
    ("crossJoin.enabled", "true"),
    ("ansi.enabled", "true"),
    ("caseSensitive", "false"),
    ("session.timeZone", "UTC"),
];

#[derive(Default)]
pub struct Conf {
    pub settings: Settings,
    written: [Option<String>; DEFAULTS.len()],
}

fn position(key: &str, place: Place) -> Result<usize> {
    DEFAULTS
        .iter()
        .position(|(name, _)| key.strip_prefix(PREFIX) == Some(name))
        .ok_or_else(|| unsupported(place, format!("with the setting {key}")))
}

fn bytes(text: &str) -> Option<f64> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let power = ["b", "kb", "mb", "gb", "tb", "pb"].iter().position(|unit| unit.starts_with(&text[digits.len()..]))?;
    Some(digits.parse::<i64>().ok()? as f64 * 1024_f64.powi(power as i32))
}

impl Conf {
    pub fn get(&self, key: &str, place: Place) -> Result<&str> {
        position(key, place).map(|at| self.written[at].as_deref().unwrap_or(DEFAULTS[at].1))
    }

    /// With no value, back to the default.
    pub fn set(&mut self, key: &str, value: Option<&str>, place: Place) -> Result<()> {
        let at = position(key, place)?;
        let (text, switches) = (value.unwrap_or(DEFAULTS[at].1).trim().to_lowercase(), &mut self.settings.switches);
        let read = match at {
            0 => bytes(&text).map(|bytes| switches.threshold = bytes),
            1..=3 => text
                .parse()
                .ok()
                .map(|on| *[&mut switches.cbo, &mut switches.join_reorder, &mut switches.adaptive][at - 1] = on),
            4 => text.parse().ok().filter(|&count| count > 0).map(|count| self.settings.partitions = count),
            _ if text.eq_ignore_ascii_case(DEFAULTS[at].1) => Some(()),
            _ => return Err(unsupported(place, format!("with {key} other than {}", DEFAULTS[at].1))),
        };
        read.ok_or_else(|| {
            place.error(
                Code::InvalidConfValue,
                format!("“{text}” does not fit {key}, which is {} by default.", DEFAULTS[at].1),
            )
        })?;
        self.written[at] = value.map(str::to_owned);
        Ok(())
    }
}
