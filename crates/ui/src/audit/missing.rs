use joinlens_core::counted;
use yew::prelude::*;

use crate::open::Opener;

/// The tables that a program names and the document lacks, each with a way to open a file under its name.
pub fn missing_tables(names: &[String], opener: &Opener) -> Html {
    let item = |name: &String| {
        html! {
            <li>
                <b>{ name }</b>
                <label class="button">
                    { "Open a file" }
                    <input
                        class="unseen"
                        type="file"
                        aria-label={format!("Open file as {name}")}
                        onchange={opener.on_pick_as(name.clone())}
                    />
                </label>
            </li>
        }
    };
    html! {
        <div class="missing-tables">
            <p class="headline" role="status">{ format!("{} missing", counted(names.len(), "table")) }</p>
            <p>
                { "Drop files with these names anywhere, or open any file as one of them. The code then runs again." }
            </p>
            <ul aria-label="Missing tables">{ names.iter().map(item).collect::<Html>() }</ul>
        </div>
    }
}
