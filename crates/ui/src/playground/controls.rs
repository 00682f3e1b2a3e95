use std::rc::Rc;

use joinlens_core::{JoinType, Side};
use joinlens_scenario::{Action, Edit, Scenario};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::keys::key_controls;
use super::shown::Shown;
use crate::widgets::icon;
use crate::words::{join_name, number};

#[derive(Properties, PartialEq)]
pub struct ControlsProps {
    pub scenario: Rc<Scenario>,
    pub shown: Option<Shown>,
    pub dispatch: Callback<Action>,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[component]
pub fn Controls(ControlsProps { scenario, shown, dispatch, can_undo, can_redo }: &ControlsProps) -> Html {
    let join = scenario.join();
    let edit = dispatch.reform(|edit| Action::Edit(vec![edit]));
    let join_type = |how: JoinType| {
        let (name, size) = (join_name(how), shown.as_ref().and_then(|shown| *shown.picture.sizes.get(how as usize)?));
        let size_id = format!("size-{name}");
        html! {
            <div class="join-type" title={meaning(how)}>
                <label>
                    <input type="radio" name="how" checked={join.how == how} aria-describedby={size_id.clone()}
                        onchange={edit.reform(move |_| Edit::SetHow(how))} />
                    { name }
                </label>
                <span id={size_id} class="size">{ size.map_or("–".to_owned(), number) }<span class="unseen">{ " rows" }</span></span>
            </div>
        }
    };
    let switch = |label: &'static str, title: &'static str, checked: bool, onchange: Callback<bool>| {
        html! {
            <label class="switch" {title}>
                <input type="checkbox" {checked}
                    onchange={onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked())} />
                { label }
            </label>
        }
    };
    let distinct = |side: Side| {
        let onchange = edit.reform(move |on| Edit::SetDistinct(side, on));
        switch(
            ["Distinct left", "Distinct right"][side],
            "Remove rows that are equal in every column, before the join",
            join.distinct()[side],
            onchange,
        )
    };
    // Not `disabled`: the last undo would lose the focus.
    let history = |label: &'static str, path, enabled: bool, action: Action| {
        html! {
            <button class="quiet" aria-label={label} title={label} aria-disabled={(!enabled).to_string()}
                onclick={dispatch.reform(move |_| action.clone())}>{ icon(path) }</button>
        }
    };
    let self_join = {
        let scenario = scenario.clone();
        dispatch.reform(move |on| Action::Edit(self_join_edits(&scenario, on)))
    };
    html! {
        <div class="controls" part="controls">
            <div class="join-types" role="radiogroup" aria-label="Join type">{ JoinType::ALL.into_iter().map(join_type).collect::<Html>() }</div>
            { key_controls(scenario, shown.as_ref(), &edit) }
            <div class="options">
                { switch("Null-safe", "Let NULL match NULL, as <=> and eqNullSafe do", join.null_safe, edit.reform(Edit::SetNullSafe)) }
                { distinct(Side::Left) }
                { distinct(Side::Right) }
                { switch("Self-join", "Join the left table with itself", scenario.is_self_join(), self_join) }
                <button class="quiet" onclick={edit.reform(|_| Edit::Swap)}>{ icon("M2 5h11l-3-3M14 11H3l3 3") }{ "Swap sides" }</button>
                <span class="end">
                    { history("Undo", "M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7", *can_undo, Action::Undo) }
                    { history("Redo", "M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9", *can_redo, Action::Redo) }
                </span>
            </div>
        </div>
    }
}

fn meaning(how: JoinType) -> &'static str {
    match how {
        JoinType::Inner => "One row for each matching pair",
        JoinType::Left => "Each matching pair, and left rows with no match",
        JoinType::Right => "Each matching pair, and right rows with no match",
        JoinType::Full => "Each matching pair, and the rows of both sides with no match",
        JoinType::Semi => "Each left row that has a match, once",
        JoinType::Anti => "Each left row that has no match",
        JoinType::Cross => "Every left row with every right row; the keys are set aside",
    }
}

/// The right table stays in the scenario during a self-join, and comes back after it.
fn self_join_edits(scenario: &Scenario, on: bool) -> Vec<Edit> {
    let left = scenario.sheet(Side::Left);
    let right = if on { Some(left) } else { scenario.tables().iter().rfind(|sheet| sheet.name != left.name) };
    let Some(right) = right else { return vec![Edit::ReplaceTable(Side::Right, left.clone())] };
    let key =
        |[left, old]: &[String; 2]| [left.clone(), if right.column_named(old).is_some() { old } else { left }.clone()];
    vec![
        Edit::ChooseTable(Side::Right, right.name.clone()),
        Edit::SetKeys(scenario.join().on.iter().map(key).collect()),
    ]
}
