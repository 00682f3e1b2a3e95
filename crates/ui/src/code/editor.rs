use std::rc::Rc;
use std::task::{Context, Waker};

use joinlens_core::Error;
use joinlens_document::{Language, Sheet};
use crate::client::json;
use crate::widgets::Notice;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;
use yew::platform::spawn_local;
use yew::prelude::*;

use crate::host::Host;

#[wasm_bindgen]
extern "C" {
    /// See `www/js/editor.ts`.
    #[derive(Clone, PartialEq)]
    type CodeMirror;
    #[wasm_bindgen(method)]
    fn update(this: &CodeMirror, content: &str);
    #[wasm_bindgen(method)]
    fn reveal(this: &CodeMirror);
    #[wasm_bindgen(method)]
    fn destroy(this: &CodeMirror);
}

#[derive(Serialize, PartialEq)]
struct Content {
    text: Rc<str>,
    language: Language,
    tables: Vec<String>,
    columns: Vec<String>,
    error: Option<Error>,
}

#[derive(Properties, PartialEq)]
pub struct EditorProps {
    pub text: Rc<str>,
    pub language: Language,
    pub error: Option<Error>,
    /// Each change of it moves the caret to the error.
    pub reveals: u32,
    /// For the names that are completed.
    pub sheets: Vec<Rc<Sheet>>,
    pub host: Host,
    pub onchange: Callback<String>,
    pub onrun: Callback<()>,
}

/// Shows the code as plain text until the editor has loaded.
#[component]
pub fn Editor(props: &EditorProps) -> Html {
    let (parent, loaded) = (use_node_ref(), use_state(|| None::<Option<CodeMirror>>));
    let callbacks = use_mut_ref(<(Callback<String>, Callback<()>)>::default);
    callbacks.replace((props.onchange.clone(), props.onrun.clone()));
    use_effect_with(props.host.clone(), {
        let (parent, loaded) = (parent.clone(), loaded.setter());
        move |host| {
            let latest = move || callbacks.borrow().clone();
            let also_latest = latest.clone();
            let onchange = Closure::new(move |text| latest().0.emit(text));
            let onrun = Closure::new(move || {
                // The last keystroke must be in the code that runs, and CodeMirror may report it in this same event.
                let _ = std::pin::pin!(yew::scheduler::flush()).poll(&mut Context::from_waker(Waker::noop()));
                also_latest().1.emit(());
            });
            if let Some(loading) = parent.cast::<Element>().map(|parent| host.editor(&parent, &onchange, &onrun)) {
                spawn_local(
                    async move { loaded.set(Some(JsFuture::from(loading).await.ok().map(JsCast::unchecked_into))) },
                );
            }
            move || drop((onchange, onrun))
        }
    });
    let (editor, sheets) = ((*loaded).clone().flatten(), &props.sheets);
    let content = Content {
        text: props.text.clone(),
        language: props.language,
        tables: sheets.iter().map(|sheet| sheet.name.clone()).collect(),
        columns: sheets.iter().flat_map(|sheet| &sheet.columns).map(|column| column.name.clone()).collect(),
        error: props.error.clone(),
    };
    use_effect_with((editor.clone(), content), |(editor, content)| {
        editor.iter().for_each(|editor| editor.update(&json(content)));
    });
    use_effect_with(props.reveals, {
        let editor = editor.clone();
        move |_| editor.iter().for_each(CodeMirror::reveal)
    });
    use_effect_with(editor.clone(), |editor| {
        let editor = editor.clone();
        move || editor.iter().for_each(CodeMirror::destroy)
    });
    html! {
        <>
            <div class="editor" ref={parent} />
            if editor.is_none() { <pre class="plain">{ &*props.text }</pre> }
            if *loaded == Some(None) { <Notice message="The editor could not be loaded. Reload the page to edit this code." /> }
        </>
    }
}
