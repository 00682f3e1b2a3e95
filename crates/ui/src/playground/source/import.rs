//! What was guessed in reading a table's file, and the controls that change it.

use joinlens_document::Source;
use joinlens_files::{DateOrder, DecimalMark, ImportOptions};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::widgets::{Notice, Select};

const DELIMITERS: [(&str, Option<char>); 4] =
    [("comma", Some(',')), ("semicolon", Some(';')), ("tab", Some('\t')), ("pipe", Some('|'))];
const ENCODINGS: &str = "UTF-8 UTF-16LE windows-1252 windows-1250 windows-1251 macintosh Shift_JIS GBK Big5 EUC-KR";
const DECIMALS: [(&str, Option<DecimalMark>); 3] =
    [("automatic", None), ("1,234.5", Some(DecimalMark::Point)), ("1.234,5", Some(DecimalMark::Comma))];
const DATES: [(&str, Option<DateOrder>); 3] =
    [("automatic", None), ("day first", Some(DateOrder::DayFirst)), ("month first", Some(DateOrder::MonthFirst))];

#[derive(Properties, PartialEq)]
pub struct ImportProps {
    pub source: Source,
    pub onchange: Callback<ImportOptions>,
}

fn name_of<T: PartialEq>(choices: &[(&str, Option<T>)], value: Option<T>) -> String {
    choices.iter().find(|(_, own)| *own == value).map_or("other", |(name, _)| name).to_owned()
}

fn value_of<T: Copy>(choices: &[(&str, Option<T>)], name: &str) -> Option<T> {
    choices.iter().find(|(own, _)| *own == name)?.1
}

fn names<T>(choices: &[(&str, T)]) -> Vec<String> {
    choices.iter().map(|(name, _)| (*name).to_owned()).collect()
}

#[component]
pub fn Import(ImportProps { source, onchange }: &ImportProps) -> Html {
    let (report, options) = (&source.report, &source.report.options);
    type Setter = fn(&mut ImportOptions, String);
    let set = |setter: Setter| {
        let options = options.clone();
        onchange.reform(move |value| {
            let mut options = options.clone();
            setter(&mut options, value);
            options
        })
    };
    let choice = |label: &'static str, value: String, options: Vec<String>, setter: Setter| {
        html! { <label>{ label }<Select {label} {value} {options} onchange={set(setter)} /></label> }
    };
    let set_decimal: Setter = |options, name| options.decimal = value_of(&DECIMALS, &name);
    let set_dates: Setter = |options, name| options.dates = value_of(&DATES, &name);
    let set_encoding: Setter = |options, label| options.encoding = Some(label);
    let set_sheet: Setter = |options, sheet| {
        options.sheet = Some(sheet);
        options.header_line = None;
    };
    let set_delimiter: Setter = |options, name| {
        options.delimiter = value_of(&DELIMITERS, &name);
        options.header_line = None;
    };
    let question = |question: &Option<String>, answers: Vec<String>, setter: Setter| {
        let answer = |answer: String| {
            html! {
                <button onclick={set(setter).reform({ let answer = answer.clone(); move |_| answer.clone() })}>
                    { format!("Read as {answer}") }
                </button>
            }
        };
        question.clone().map(|message| {
            html! { <Notice {message}>{ answers.into_iter().skip(1).map(answer).collect::<Html>() }</Notice> }
        })
    };
    let delimiter = options.delimiter.map(|_| name_of(&DELIMITERS, options.delimiter));
    let summary = [Some(&source.name), options.sheet.as_ref(), options.encoding.as_ref(), delimiter.as_ref()]
        .into_iter()
        .flatten();
    let set_line = set(|options, line| options.header_line = line.parse().ok().filter(|&line| line > 0));
    let encodings = ENCODINGS.split(' ').map(String::from).collect();
    let set_line = set_line.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().value());
    html! {
        <>
            <div class="import">
                if let Some(sheet) = options.sheet.clone().filter(|_| report.sheets.len() > 1) {
                    { choice("Sheet", sheet, report.sheets.clone(), set_sheet) }
                }
                if let Some(line) = options.header_line {
                    <details>
                        <summary>{ summary.map(String::as_str).collect::<Vec<_>>().join(" · ") }</summary>
                        if let Some(encoding) = options.encoding.clone() {
                            { choice("Encoding", encoding, encodings, set_encoding) }
                        }
                        if let Some(delimiter) = delimiter.clone() {
                            { choice("Delimiter", delimiter, names(&DELIMITERS), set_delimiter) }
                        }
                        <label>
                            { "Header line" }
                            <input inputmode="numeric" size="4" value={line.to_string()} onchange={set_line} />
                        </label>
                        { choice("Numbers", name_of(&DECIMALS, options.decimal), names(&DECIMALS), set_decimal) }
                        { choice("Dates", name_of(&DATES, options.dates), names(&DATES), set_dates) }
                        <p>
                            { "A change reads the file again, without your edits to this table. " }
                            { "Undo brings them back." }
                        </p>
                    </details>
                }
                { report.notes.iter().map(|note| html! { <p>{ note }</p> }).collect::<Html>() }
            </div>
            { question(&report.decimal_question, names(&DECIMALS), set_decimal) }
            { question(&report.dates_question, names(&DATES), set_dates) }
        </>
    }
}
