//! An as-of join in SQL. [`nearest`](crate::nearest) tells how it works.

use joinlens_core::{Direction, Side};
use joinlens_query::{ColumnRef, Join};

use super::qualified;
use super::select::Select;
use super::statement::{Statement, join_words, key_column, with_table};
use crate::nearest::{COMMENT, Nearest, extreme};

impl Statement<'_> {
    /// What the left side's FROM goes on with. `times` are the left and the right column.
    pub(super) fn join_as_of(
        &mut self,
        selects: [&Select; 2],
        join: &Join,
        (side, direction): (Side, Direction),
        times: [&ColumnRef; 2],
    ) -> Vec<String> {
        let names = Nearest::new(join, self.query, self.schemas);
        let keys =
            Side::BOTH.map(|side| join.on.iter().map(|key| key_column(selects[side], key, side)).collect::<Vec<_>>());
        let times = Side::BOTH.map(|side| with_table(selects[side], times[side]));

        let stacked = |side: Side, is_candidate: bool| {
            let values = keys[side].iter().cloned().chain([times[side].clone(), is_candidate.to_string()]);
            let columns = values.zip(names.keys.iter().chain([&names.time, &names.is_candidate]));
            let list: Vec<String> =
                columns.map(|(value, name)| if is_candidate { value } else { format!("{value} AS {name}") }).collect();
            format!("SELECT {} FROM {}", list.join(", "), selects[side].from.join(" "))
        };
        let partition =
            if names.keys.is_empty() { String::new() } else { format!("PARTITION BY {} ", names.keys.join(", ")) };
        let Nearest { time, is_candidate, nearest, .. } = &names;
        let lines = [
            format!("-- {COMMENT}"),
            format!("SELECT DISTINCT {},", names.keys_and_time().join(", ")),
            format!("  {}(CASE WHEN {is_candidate} THEN {time} END)", extreme(direction)),
            format!(
                "  OVER ({partition}ORDER BY {time}{}) AS {nearest}",
                if direction == Direction::Forward { " DESC" } else { "" }
            ),
            "FROM (".to_owned(),
            format!("  {}", stacked(side, false)),
            "  UNION ALL".to_owned(),
            format!("  {}", stacked(side.other(), true)),
            ")".to_owned(),
        ];
        let helper = self.add_with("nearest", &lines.join("\n  "));

        let condition = |keys: [&[String]; 2], times: [&str; 2]| {
            let sign = if join.null_safe { "<=>" } else { "=" };
            let keys = keys[0].iter().zip(keys[1]).map(|(a, b)| format!("{a} {sign} {b} AND "));
            keys.collect::<String>() + &times.join(" = ")
        };
        let own_keys: Vec<String> = names.keys.iter().map(|name| qualified(&helper, name)).collect();
        let look_up = format!(
            "LEFT JOIN {helper} ON {}",
            condition([&keys[side], &own_keys], [&times[side], &qualified(&helper, time)])
        );
        let on = condition(keys.each_ref().map(Vec::as_slice), [&qualified(&helper, nearest), &times[side.other()]]);
        let right = selects[Side::Right].from.concat();
        match side {
            Side::Left => vec![look_up, format!("{} JOIN {right} ON {on}", join_words(join.how))],
            Side::Right => vec![format!("{} JOIN ({right} {look_up}) ON {on}", join_words(join.how))],
        }
    }
}
