//! All the joins of the document's query, or of a program, counted.

mod figures;
mod missing;
mod program;
mod selected;

use std::rc::Rc;

use figures::{TotalPicker, figures, start_figures};
use joinlens_session::Dataset;
use joinlens_session::audit::{Audit, AuditRequest, AuditSubject};
pub use program::OrProgram;
use yew::prelude::*;

use crate::client::{Client, use_latest};
use crate::playground::{StripProps, stop_list, stops_of};
use crate::store::use_document;

/// For the playground's `strip`. Only the whole build refers to this.
pub fn counted_strip(client: &Rc<Client>) -> Callback<StripProps, Html> {
    let client = client.clone();
    Callback::from(move |strip| html! { <CountedStrip client={client.clone()} {strip} /> })
}

#[derive(Properties, PartialEq)]
struct CountedStripProps {
    client: Rc<Client>,
    strip: StripProps,
}

#[component]
fn CountedStrip(CountedStripProps { client, strip }: &CountedStripProps) -> Html {
    let document = use_document(&strip.store);
    let dataset = Dataset::of(&document);
    let tables = dataset.tables.clone();
    let request = AuditRequest { subject: AuditSubject::Query(dataset), total: document.total().cloned() };
    let latest = use_latest(client, Some(request));

    // The last figures stand in while the next are counted, so that the tables below stay where they are.
    let audit = latest.answered.as_ref().and_then(|answered| answered.response.as_ref().ok());
    // Tables that arrive together open on the join at fault.
    let counted = use_mut_ref(|| 0);
    let worst = audit.and_then(Audit::worst);
    let onselect = strip.onselect.clone();
    use_effect_with(audit.map(|audit| audit.joins.len()), move |joins| {
        let Some(joins) = *joins else { return };
        let before = counted.replace(joins).max(1);
        if let Some(worst) = worst.filter(|_| joins > before + 1) {
            onselect.emit(worst);
        }
    });

    let mut stops = stops_of(document.query());
    for (stop, join) in stops.iter_mut().zip(audit.iter().flat_map(|audit| &audit.joins)) {
        if stop.name == join.names[1] {
            stop.figures = figures(&join.counts);
            if let Some((_, figures)) = &mut stop.start {
                *figures = start_figures(&join.counts);
            }
        }
    }
    let end = html! { <>{ strip.end.clone() }<TotalPicker store={strip.store.clone()} {tables} /></> };
    html! {
        <div class="counted" aria-busy={latest.is_busy.to_string()}>
            { stop_list(stops, strip.selected, &strip.onselect, end) }
        </div>
    }
}
