//! `spark.conf`: the settings that we model, with Spark's defaults.

use std::collections::HashMap;

use joinlens_core::{Code, Result};
use joinlens_plan::Place;
use joinlens_planner::spark::Settings;

use joinlens_frame::problem::unsupported;

const PREFIX: &str = "spark.sql.";

/// What a setting decides here.
#[derive(Clone, Copy)]
enum Role {
    Threshold,
    Cbo,
    JoinReorder,
    Adaptive,
    Partitions,
    /// It can be read, and set to what it is.
    Fixed,
}

struct Setting {
    name: &'static str,
    default: &'static str,
    role: Role,
}

const fn setting(name: &'static str, default: &'static str, role: Role) -> Setting {
    Setting { name, default, role }
}

const SETTINGS: [Setting; 17] = [
    setting("autoBroadcastJoinThreshold", "10485760b", Role::Threshold),
    setting("cbo.enabled", "false", Role::Cbo),
    setting("cbo.joinReorder.enabled", "false", Role::JoinReorder),
    setting("adaptive.enabled", "true", Role::Adaptive),
    setting("shuffle.partitions", "200", Role::Partitions),
    setting("cbo.joinReorder.dp.threshold", "12", Role::Fixed),
    setting("cbo.joinReorder.card.weight", "0.7", Role::Fixed),
    setting("adaptive.coalescePartitions.enabled", "true", Role::Fixed),
    setting("adaptive.skewJoin.enabled", "true", Role::Fixed),
    setting("adaptive.localShuffleReader.enabled", "true", Role::Fixed),
    setting("adaptive.maxShuffledHashJoinLocalMapThreshold", "0b", Role::Fixed),
    setting("optimizer.runtime.bloomFilter.enabled", "true", Role::Fixed),
    setting("join.preferSortMergeJoin", "true", Role::Fixed),
    setting("crossJoin.enabled", "true", Role::Fixed),
    setting("ansi.enabled", "true", Role::Fixed),
    setting("caseSensitive", "false", Role::Fixed),
    setting("session.timeZone", "UTC", Role::Fixed),
];

#[derive(Default)]
pub struct Conf {
    pub settings: Settings,
    /// Where the number of partitions was last set.
    pub partitions_set_at: Option<Place>,
    /// The values as the program wrote them, by the settings' names.
    written: HashMap<&'static str, String>,
}

fn find(key: &str, place: Place) -> Result<&'static Setting> {
    let found = SETTINGS.iter().find(|setting| key.strip_prefix(PREFIX) == Some(setting.name));
    found.ok_or_else(|| unsupported(place, format!("with the setting {key}")))
}

fn bytes(text: &str) -> Option<f64> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let power = ["b", "kb", "mb", "gb", "tb", "pb"].iter().position(|unit| unit.starts_with(&text[digits.len()..]))?;
    Some(digits.parse::<i64>().ok()? as f64 * 1024_f64.powi(power as i32))
}

impl Conf {
    pub fn get(&self, key: &str, place: Place) -> Result<&str> {
        let setting = find(key, place)?;
        Ok(self.written.get(setting.name).map_or(setting.default, String::as_str))
    }

    /// With no value, back to the default.
    pub fn set(&mut self, key: &str, value: Option<&str>, place: Place) -> Result<()> {
        let &Setting { name, default, role } = find(key, place)?;
        let text = value.unwrap_or(default).trim().to_lowercase();
        let invalid = || {
            place.error(Code::InvalidConfValue, format!("“{text}” does not fit {key}, which is {default} by default."))
        };
        let flag = || text.parse::<bool>().map_err(|_| invalid());
        let switches = &mut self.settings.switches;
        match role {
            Role::Threshold => switches.threshold = bytes(&text).ok_or_else(invalid)?,
            Role::Cbo => switches.cbo = flag()?,
            Role::JoinReorder => switches.join_reorder = flag()?,
            Role::Adaptive => switches.adaptive = flag()?,
            Role::Partitions => {
                self.settings.partitions = text.parse().ok().filter(|&count| count > 0).ok_or_else(invalid)?;
                self.partitions_set_at = Some(place);
            }
            Role::Fixed if text.eq_ignore_ascii_case(default) => {}
            Role::Fixed => return Err(unsupported(place, format!("with {key} other than {default}"))),
        }
        match value {
            Some(value) => self.written.insert(name, value.to_owned()),
            None => self.written.remove(name),
        };
        Ok(())
    }
}
