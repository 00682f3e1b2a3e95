//! The controls for a join's condition in time. Until it has one, they are a single button, or nothing.

use std::rc::Rc;

use joinlens_core::{Bound, DataType, Direction, JoinType, Side, TimeCondition, TimeRule};
use joinlens_document::{Action, Edit};
use joinlens_query::{JoinEdit, Key, Query, Schema, Scope, ScopeColumn};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::store::Store;
use crate::widgets::fields::{choice, titled_switch};
use crate::widgets::{CLOSE_ICON, Select, icon};
use crate::words::time_words;

/// Each rule's name, with its direction if it is an as-of.
const RULES: [(&str, Option<Direction>); 3] = [
    ("within a period", None),
    ("latest at or before", Some(Direction::Backward)),
    ("first at or after", Some(Direction::Forward)),
];
/// In place of a column, for a period with one end.
const OPEN: &str = "(open)";
const END_INCLUDED: &str = "Whether a time that equals the end is in the period, as with BETWEEN";

#[derive(Properties, PartialEq)]
pub struct TimeControlsProps {
    pub store: Store,
    pub position: usize,
    pub query: Rc<Query>,
    pub schemas: Vec<Schema>,
    #[prop_or_default]
    pub suggestion: Option<TimeCondition>,
    /// Ends each control's name, where a page has those of several joins.
    #[prop_or_default]
    pub owner: String,
}

/// One side's columns.
struct Columns {
    scope: Scope,
    /// The labels of the dates and timestamps that are no keys, and of such numbers.
    moments: Vec<String>,
    numbers: Vec<String>,
}

impl Columns {
    fn new(scope: Scope, keys: &[Key], side: Side) -> Self {
        let of_kind = |is_of_kind: fn(DataType) -> bool| {
            let is_fit = |column: &ScopeColumn| {
                column.data_type.is_some_and(is_of_kind) && keys.iter().all(|key| *key.name(side) != column.name)
            };
            let labelled = scope.columns.iter().zip(scope.labels());
            labelled.filter(|(column, _)| is_fit(column)).map(|(_, label)| label).collect()
        };
        let moments = of_kind(|own| matches!(own, DataType::Date | DataType::Timestamp));
        Self { moments, numbers: of_kind(DataType::is_numeric), scope }
    }

    fn has(&self, label: &str) -> bool {
        self.scope.find(&self.scope.labelled(label)).is_some()
    }
}

#[component]
pub fn TimeControls(props: &TimeControlsProps) -> Html {
    let TimeControlsProps { store, position, query, schemas, .. } = props;
    let position = *position;
    let join = &query.joins[position];
    let columns = [
        Columns::new(Scope::of_query(&query.before(position), schemas), &join.on, Side::Left),
        Columns::new(Scope::of_input(&join.right, schemas), &join.on, Side::Right),
    ];
    let group = use_node_ref();
    let refocuses = use_refocus(&group);
    let has_time = join.time.is_some();
    // A key that waits for its columns would keep the join from running.
    let chosen: Vec<_> = join.on.iter().filter(|key| **key != Key::unchosen()).map(Key::names).collect();
    let keys = (chosen.len() < join.on.len()).then_some(JoinEdit::SetKeys(chosen));
    let onchange = store.on_action(move |time: Option<TimeCondition>| {
        refocuses.set(time.is_some() != has_time);
        let edits: Vec<_> = keys.clone().into_iter().chain([JoinEdit::SetTime(time)]).collect();
        Action::Edit(Edit::of_join(position, &edits))
    });
    let content = match &join.time {
        _ if join.how == JoinType::Cross => None,
        Some(time) => {
            let time = time.map(|side, column| columns[side].scope.label_of(column));
            Some(fields(props, &columns, &time, &onchange))
        }
        None => offer(props, &columns, &onchange),
    };
    html! {
        if let Some(content) = content {
            <div
                ref={group}
                class={classes!("time", has_time.then_some("set"))}
                role="group"
                aria-label={format!("Condition in time{}", props.owner)}
            >
                { content }
            </div>
        }
    }
}

/// The button that adds or removes the condition goes once it is pressed. Set this, and the focus stays in the group.
#[hook]
fn use_refocus(group: &NodeRef) -> Rc<std::cell::Cell<bool>> {
    let is_wanted = use_ref(|| std::cell::Cell::new(false));
    let group = group.clone();
    let wanted = is_wanted.clone();
    use_effect(move || {
        let first = || group.cast::<Element>()?.query_selector("select, button").ok()?;
        if let Some(first) = wanted.take().then(first).flatten() {
            let _ = first.unchecked_into::<HtmlElement>().focus();
        }
    });
    is_wanted
}

fn offer(
    props: &TimeControlsProps,
    [left, right]: &[Columns; 2],
    onchange: &Callback<Option<TimeCondition>>,
) -> Option<Html> {
    let add = |time: TimeCondition| onchange.reform(move |_| Some(time.clone()));
    if let Some(time) =
        props.suggestion.clone().filter(|time| time.columns().all(|(side, name)| [left, right][side].has(name)))
    {
        let words = time_words(&time);
        let label = format!("Join on {words}");
        return Some(html! {
            <button class="suggestion" aria-label={label} title="Add this condition" onclick={add(time)}>
                { format!("+ {words}") }
            </button>
        });
    }
    let within = |at: &String, from: &String, to: &String| {
        TimeCondition::within(at.clone(), Some(from.clone()), Some(to.clone()), false)
    };
    let (noun, time) = match (&left.moments[..], &right.moments[..], &left.numbers[..], &right.numbers[..]) {
        ([at, ..], [from, to, ..], ..) => ("Time", within(at, from, to)),
        ([at, ..], [column], ..) => ("Time", TimeCondition::as_of(at.clone(), column.clone(), Direction::Backward)),
        (.., [.., at], [from, to, ..]) => ("Range", within(at, from, to)),
        (.., [.., at], [column]) => ("Range", TimeCondition::as_of(at.clone(), column.clone(), Direction::Backward)),
        _ => return None,
    };
    Some(html! {
        <button
            class="quiet"
            aria-label={format!("Add a {} condition{}", noun.to_lowercase(), props.owner)}
            title="Match within a period, or the latest at or before"
            onclick={add(time)}
        >
            { format!("+ {noun}") }
        </button>
    })
}

/// The condition under another rule. The start of a period and the column of an as-of stand for each other.
fn with_rule(time: &TimeCondition, direction: Option<Direction>, lookup: &Columns) -> TimeCondition {
    let start = time.columns().nth(1).map(|(_, name)| name.clone()).unwrap_or_default();
    let mut kinds = [&lookup.moments, &lookup.numbers].into_iter();
    let end = kinds.find_map(|labels| labels.iter().skip_while(|label| **label != start).nth(1));
    let changed = match direction {
        Some(direction) => TimeCondition::as_of(time.at.clone(), start, direction),
        None => TimeCondition::within(time.at.clone(), Some(start), end.cloned(), false),
    };
    TimeCondition { swapped: time.swapped, ..changed }
}

fn fields(
    props: &TimeControlsProps,
    columns: &[Columns; 2],
    time: &TimeCondition,
    onchange: &Callback<Option<TimeCondition>>,
) -> Html {
    let named = |label: &str| format!("{label}{}", props.owner);
    let [own, lookup] = [time.side(), time.side().other()].map(|side| &columns[side]);
    let select = |label: &str, of: &Columns, value: &str, can_be_open: bool, set: fn(&mut TimeCondition, String)| {
        let options: Vec<_> = of.scope.labels().into_iter().chain(can_be_open.then(|| OPEN.to_owned())).collect();
        let class = classes!("choice", (value != OPEN && !of.has(value)).then_some("missing"));
        let time = time.clone();
        let onchange = onchange.reform(move |column| {
            let mut time = time.clone();
            set(&mut time, column);
            Some(time)
        });
        html! { <span {class}><Select label={named(label)} value={value.to_owned()} {options} {onchange} /></span> }
    };
    let word = |word: &'static str, field: Html| {
        html! { <span class="key"><span class="word">{ word }</span>{ field }</span> }
    };

    let (direction, rest) = match &time.rule {
        TimeRule::AsOf { column, direction } => {
            (Some(*direction), word("by", select("Their time", lookup, column, false, set_column)))
        }
        TimeRule::Within { from, to } => {
            let [start, end] = [from, to].map(|bound| bound.as_ref().map_or(OPEN, |bound| &bound.column));
            let time = time.clone();
            let include = onchange.reform(move |included| Some(with_end_included(time.clone(), included)));
            let rest = html! {
                <>
                    { word("from", select("Start of the period", lookup, start, to.is_some(), set_start)) }
                    { word("to", select("End of the period", lookup, end, from.is_some(), set_end)) }
                    if let Some(to) = to { { titled_switch("End included", Some(END_INCLUDED), to.included, include) } }
                </>
            };
            (None, rest)
        }
    };
    let rule = RULES.iter().find(|(_, own)| *own == direction).map_or("", |(name, _)| name);
    let ruled = RULES.map(|(_, direction)| with_rule(time, direction, lookup));
    let choose = onchange.reform(move |at: usize| Some(ruled[at].clone()));
    let has_keys = !props.query.joins[props.position].on.is_empty();
    let at = select("Time to look up", own, &time.at, false, |time, at| time.at = at);
    html! {
        <>
            { word(if has_keys { "and for" } else { "for" }, at) }
            { choice(named("Rule in time"), rule.to_owned(), RULES.map(|(name, _)| name.to_owned()).into(), choose) }
            { rest }
            <button
                class="quiet"
                aria-label={named("Remove the condition in time")}
                title="Remove this condition"
                onclick={onchange.reform(|_| None)}
            >
                { icon(CLOSE_ICON) }
            </button>
        </>
    }
}

fn set_column(time: &mut TimeCondition, chosen: String) {
    if let TimeRule::AsOf { column, .. } = &mut time.rule {
        *column = chosen;
    }
}

fn set_start(time: &mut TimeCondition, column: String) {
    if let TimeRule::Within { from, .. } = &mut time.rule {
        *from = bound(from.take(), column, true);
    }
}

fn set_end(time: &mut TimeCondition, column: String) {
    if let TimeRule::Within { to, .. } = &mut time.rule {
        *to = bound(to.take(), column, false);
    }
}

/// A bound keeps its way of comparing when it gets another column.
fn bound(old: Option<Bound>, column: String, included: bool) -> Option<Bound> {
    let old = old.unwrap_or(Bound { column: String::new(), included, null_is_open: true });
    (column != OPEN).then_some(Bound { column, ..old })
}

fn with_end_included(mut time: TimeCondition, included: bool) -> TimeCondition {
    if let TimeRule::Within { to: Some(to), .. } = &mut time.rule {
        to.included = included;
    }
    time
}
