use joinlens_core::{Origin, OutputColumn, Side, same_name};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::light::{Light, Pointer, Spot, row_classes};
use super::shown::Shown;
use crate::widgets::{RowWindow, Scroller, cell_text};
use crate::words::{counted, number};

#[derive(Properties, PartialEq)]
pub struct ResultTableProps {
    pub shown: Option<Shown>,
    pub window: RowWindow,
    pub light: Option<Light>,
    pub pointer: Pointer,
    pub onscroll: Callback<u64>,
    /// The buttons in its header.
    pub tools: Html,
}

#[component]
pub fn ResultTable(props: &ResultTableProps) -> Html {
    let ResultTableProps { shown, window, pointer, onscroll, .. } = props;
    let (window, table) = (*window, use_node_ref());
    let (active, wants_focus) = (use_state(|| 0_u64), use_mut_ref(|| false));
    use_effect({
        let (table, wants_focus) = (table.clone(), wants_focus.clone());
        move || {
            let row = wants_focus.take().then(|| table.cast::<Element>()?.query_selector("tr[tabindex='0']").ok()?);
            if let Some(row) = row.flatten() {
                let _ = row.unchecked_into::<HtmlElement>().focus();
            }
        }
    });
    let current = window.nearest(*active);
    let go_to = {
        let (active, onscroll) = (active.setter(), onscroll.clone());
        Callback::from(move |row: u64| {
            let row = row.min(window.total.saturating_sub(1));
            onscroll.emit(window.first_showing(row));
            active.set(row);
            wants_focus.replace(true);
        })
    };
    let onkeydown = {
        let go_to = go_to.clone();
        move |event: KeyboardEvent| {
            go_to.emit(match event.key().as_str() {
                "ArrowDown" => current + 1,
                "ArrowUp" => current.saturating_sub(1),
                "PageDown" => current + RowWindow::HEIGHT,
                "PageUp" => current.saturating_sub(RowWindow::HEIGHT),
                "Home" => 0,
                "End" => u64::MAX,
                _ => return,
            });
            event.prevent_default();
        }
    };

    let joined = shown.as_ref().and_then(|shown| Some((shown, shown.outcome()?)));
    let is_step = props.shown.as_ref().is_some_and(|shown| shown.is_step);
    let rows = |shown| window.rows().map(|at| row(props, shown, at, at == current, &active.setter())).collect::<Html>();
    html! {
        <section class="result card" part="result" aria-label={if is_step { "Output of the step" } else { "Result" }}>
            <header>
                <h2>{ "Result" }</h2>
                <p>{ joined.map(|_| counted(window.total, "row")) }</p>
                { props.tools.clone() }
            </header>
            if let Some((shown, outcome)) = joined {
                <Scroller {window} onscroll={onscroll.clone()}>
                    <table
                        class="grid"
                        role="grid"
                        aria-label="Result rows"
                        aria-readonly="true"
                        ref={table}
                        aria-rowcount={(window.total + 1).min(i32::MAX as u64).to_string()}
                        {onkeydown}
                        onmouseleave={pointer.out()}
                        onfocusout={pointer.blurred()}
                    >
                        <thead>
                            <tr aria-rowindex="1">
                                <th class="number"><span class="unseen">{ "Row" }</span></th>
                                { outcome.columns.iter().map(|column| heading(shown, column)).collect::<Html>() }
                            </tr>
                        </thead>
                        <tbody>{ rows(shown) }</tbody>
                    </table>
                    if window.total == 0 { <p class="empty">{ "No rows" }</p> }
                </Scroller>
                if window.total > RowWindow::HEIGHT { { position(window, go_to) } }
            } else {
                <p class="empty">{ "No result" }</p>
            }
        </section>
    }
}

fn is_key(shown: &Shown, column: &OutputColumn) -> bool {
    let join = shown.scene.join();
    match column.origin {
        Origin::EitherKey(_) => true,
        Origin::Column(side, _) => {
            join.uses_keys() && join.on.iter().any(|key| same_name(key.name(side), &column.name))
        }
    }
}

fn heading(shown: &Shown, column: &OutputColumn) -> Html {
    let origin = match column.origin {
        Origin::EitherKey(_) => "either".to_owned(),
        Origin::Column(side, _) if shown.scene.sheets[0].name == shown.scene.sheets[1].name => side.to_string(),
        Origin::Column(side, _) => shown.scene.sheets[side].name.clone(),
    };
    html! {
        <th
            scope="col"
            class={classes!(column.data_type.is_numeric().then_some("numeric"))}
            title={column.data_type.to_string()}
        >
            <span class="name"><span>{ &column.name }</span></span>
            <span class="type"><span class="unseen">{ " from " }</span>{ origin }</span>
        </th>
    }
}

fn row(props: &ResultTableProps, shown: &Shown, at: u64, current: bool, activate: &UseStateSetter<u64>) -> Html {
    let (row, spot) = (shown.result_row(at), Spot::Result(at));
    let columns = shown.outcome().map_or(&[][..], |outcome| &outcome.columns);
    let cell = |(position, column): (usize, &OutputColumn)| {
        let padded =
            row.is_some_and(|row| matches!(column.origin, Origin::Column(side, _) if row.lineage.row(side).is_none()));
        let text = row.and_then(|row| row.cells.get(position)).map(|text| cell_text(text.as_deref()));
        html! {
            <td class={classes!(column.data_type.is_numeric().then_some("numeric"), padded.then_some("padded"))}>
                <span class={classes!("text", (!padded && is_key(shown, column)).then_some("chip"))}>{ text }</span>
            </td>
        }
    };
    // Small results animate as rows come and go, so a row is known by where it came from.
    let key = match row.filter(|_| shown.is_small()) {
        Some(row) => Side::BOTH.map(|side| row.lineage.row(side).unwrap_or(u32::MAX).to_string()).join("-"),
        None => at.to_string(),
    };
    let onfocusin = {
        let (activate, pointer) = (activate.clone(), props.pointer.clone());
        move |_| {
            activate.set(at);
            pointer.focus_on(Some(spot));
        }
    };
    html! {
        <tr
            {key}
            class={row.map(|row| row_classes(row.key, row.lineage, props.light))}
            aria-rowindex={(at + 2).to_string()}
            tabindex={if current { "0" } else { "-1" }}
            onmousemove={props.pointer.over(spot)}
            {onfocusin}
        >
            <th scope="row" class="number">{ number(at + 1) }</th>
            { columns.iter().enumerate().map(cell).collect::<Html>() }
        </tr>
    }
}

fn position(window: RowWindow, go_to: Callback<u64>) -> Html {
    let last = go_to.reform(|_| u64::MAX);
    let onkeydown = move |event: KeyboardEvent| {
        let digits: String =
            event.target_unchecked_into::<HtmlInputElement>().value().matches(char::is_numeric).collect();
        if event.key() == "Enter" && !digits.is_empty() {
            go_to.emit(digits.parse().unwrap_or(u64::MAX).saturating_sub(1));
        }
    };
    html! {
        <footer>
            <p>{ format!("Rows {}–{}", number(window.first + 1), number(window.rows().end)) }</p>
            <input
                class="go-to end"
                aria-label="Go to row"
                placeholder="Go to row"
                inputmode="numeric"
                enterkeyhint="go"
                {onkeydown}
            />
            <button class="quiet" onclick={last}>{ "Last row" }</button>
        </footer>
    }
}
