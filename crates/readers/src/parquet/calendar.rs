//! Spark's legacy calendar, which is Julian before 15 October 1582. Spark 2 wrote it, and later ones do when told to.
//!
//! On reading such a file Spark **rebases** each old day: it keeps its year, month and day, and changes its number.

use joinlens_core::Value;
use parquet::file::metadata::ParquetMetaData;

pub const MICROS_PER_DAY: i64 = 86_400_000_000;
/// 1582-10-15, in days since 1970.
const FIRST_GREGORIAN_DAY: i64 = -141_427;
/// 1 March of the year 0 in the Julian calendar. Years that start in March end with their leap day.
const JULIAN_MARCH_0: i64 = -719_470;
const FIRST_DAY_OF_1900: i64 = -25_567;

/// What a file's metadata says of its writer.
#[derive(Default)]
pub struct Calendar {
    pub is_sparks: bool,
    pub is_julian: bool,
    pub is_int96_julian: bool,
    /// The writer's time zone, unless that is UTC.
    pub zone: Option<String>,
}

impl Calendar {
    pub fn of(metadata: &ParquetMetaData) -> Self {
        let entries = metadata.file_metadata().key_value_metadata().map_or(&[][..], Vec::as_slice);
        let entry = |name: &str| {
            let entry = entries.iter().find(|entry| entry.key.strip_prefix("org.apache.spark.") == Some(name))?;
            Some(entry.value.as_deref().unwrap_or_default())
        };
        let Some(version) = entry("version") else { return Self::default() };
        let is_utc = |zone: &str| matches!(zone.trim_start_matches("Etc/"), "UTC" | "GMT" | "Z" | "+00:00");
        // Spark compares the versions as text too.
        Self {
            is_sparks: true,
            is_julian: version < "3.0.0" || entry("legacyDateTime").is_some(),
            is_int96_julian: version < "3.1.0" || entry("legacyINT96").is_some(),
            zone: entry("timeZone").filter(|zone| !is_utc(zone)).map(str::to_owned),
        }
    }
}

pub fn rebased_day(day: i64) -> i64 {
    if day >= FIRST_GREGORIAN_DAY {
        return day;
    }
    // Spark moves all days before the year 1 as it does that year's.
    let year = (4 * (day - JULIAN_MARCH_0) + 3).div_euclid(1461).max(0);
    day - (year / 100 - year / 400 - 2)
}

pub fn rebased_micros(micros: i64) -> i64 {
    let day = micros.div_euclid(MICROS_PER_DAY);
    micros.saturating_add((rebased_day(day) - day) * MICROS_PER_DAY)
}

pub fn is_before_time_zones(value: Value<'_>) -> bool {
    matches!(value, Value::Timestamp(micros) if micros < FIRST_DAY_OF_1900 * MICROS_PER_DAY)
}
