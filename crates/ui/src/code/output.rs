use std::rc::Rc;

use joinlens_core::{Code, Error};
use joinlens_session::Exported;
use joinlens_session::runs::Program;
use yew::prelude::*;

use super::running::{Execution, Runner};
use crate::client::{Client, explain};
use crate::playground::Download;

/// What the last run printed, with its error and its notes. With a client, its last result can be downloaded.
pub fn output(runner: &Runner, client: Option<&Rc<Client>>) -> Html {
    let report = runner.run.as_ref().map(|run| &*run.report);
    let status = match report {
        _ if runner.is_busy => "Running…".to_owned(),
        None => "Run the code to see what Spark prints, and the rows after each step.".to_owned(),
        Some(Err(error)) if error.code == Code::Cancelled => "Stopped.".to_owned(),
        Some(Err(error)) => explain(error),
        Some(_) if runner.is_stale => "The code or the tables have changed since this run.".to_owned(),
        Some(Ok(report)) if report.error.is_some() => "The run failed.".to_owned(),
        Some(Ok(report)) if report.output.is_empty() => {
            "It ran, and printed nothing. To see rows, add .show().".to_owned()
        }
        Some(_) => "Done.".to_owned(),
    };
    let problem = |error: &Error| {
        html! {
            <div class="failure" role="alert">
                <p><b>{ error.code.as_str() }</b>{ " " }{ &error.message }</p>
                if let Some((line, column)) = error.line.zip(error.column) {
                    <button onclick={runner.reveal.reform(|_| ())} disabled={runner.is_stale}>
                        { format!("Line {line}, column {column}") }
                    </button>
                }
            </div>
        }
    };
    let has_rows = |run: &&Execution| {
        run.error().is_none() && run.stages.as_ref().is_some_and(|counted| !counted.stages.is_empty())
    };
    let download = runner.run.as_ref().filter(has_rows).zip(client).map(|(run, client)| {
        const LABEL: &str = "Download all rows";
        let rows = Exported::Run(Program::clone(&run.program));
        html! { <Download client={client.clone()} {rows} label={LABEL} text={LABEL} /> }
    });
    html! {
        <>
            <div class="caption"><h3>{ "Output" }</h3><p aria-live="polite">{ status }</p>{ download }</div>
            if let Some(Ok(report)) = report {
                if !report.output.is_empty() {
                    <pre
                        class="printed"
                        data-testid="run-output"
                        tabindex="0"
                        role="group"
                        aria-label="Printed output"
                    >
                        { &report.output }
                    </pre>
                }
                { report.error.as_ref().map(problem) }
                { report.notes.iter().map(|note| html! { <p class="notice">{ note }</p> }).collect::<Html>() }
            }
        </>
    }
}
