//! The components, mounted in a shadow root as they will be when embedded.
#![cfg(target_arch = "wasm32")]

use std::rc::Rc;

use gloo::utils::{body, document};
use joinlens_document::Document;
use joinlens_ui::client::Client;
use joinlens_ui::playground::Playground;
use joinlens_ui::store::Store;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::{
    EventInit, HtmlElement, HtmlInputElement, KeyboardEventInit, ShadowRoot, ShadowRootInit, ShadowRootMode,
};
use yew::prelude::*;
use yew::scheduler::flush;

wasm_bindgen_test_configure!(run_in_browser);

#[component]
fn Host() -> Html {
    let store = Store::new("test".into(), Document::opening().into());
    let client = Rc::new(Client::without_engine());
    html! { <Playground {store} {client} /> }
}

struct Page(ShadowRoot);

impl Page {
    async fn mount() -> Self {
        let [host, root] = ["div"; 2].map(|tag| document().create_element(tag).unwrap());
        body().append_child(&host).unwrap();
        let shadow = host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open)).unwrap();
        shadow.append_child(&root).unwrap();
        yew::Renderer::<Host>::with_root(root).render();
        flush().await;
        Self(shadow)
    }

    fn texts(&self, selector: &str) -> Vec<String> {
        let found = self.0.query_selector_all(selector).unwrap();
        (0..found.length()).map(|at| found.get(at).unwrap().text_content().unwrap()).collect()
    }

    fn count(&self) -> String {
        self.texts("[data-testid=result-count]").concat()
    }

    fn find(&self, selector: &str) -> HtmlElement {
        self.0.query_selector(selector).unwrap().expect(selector).unchecked_into()
    }

    async fn send(&self, selector: &str, name: &str) {
        let init = EventInit::new();
        init.set_bubbles(true);
        init.set_composed(true);
        self.find(selector).dispatch_event(&Event::new_with_event_init_dict(name, &init).unwrap()).unwrap();
        flush().await;
    }

    async fn type_into(&self, selector: &str, text: &str) {
        self.find(selector).focus().unwrap();
        self.send(selector, "focusin").await;
        self.find(selector).unchecked_into::<HtmlInputElement>().set_value(text);
        self.send(selector, "input").await;
    }

    async fn press(&self, key: &str, control: bool) {
        let init = KeyboardEventInit::new();
        init.set_key(key);
        init.set_ctrl_key(control);
        init.set_bubbles(true);
        init.set_composed(true);
        let event = KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap();
        self.0.active_element().unwrap().dispatch_event(&event).unwrap();
        flush().await;
    }

    fn focused(&self) -> String {
        self.0.active_element().unwrap().get_attribute("aria-label").unwrap()
    }
}

const BO_KEY: &str = ".source.right [aria-label='customer_id, row 3']";

#[wasm_bindgen_test]
async fn it_opens_with_the_whole_picture() {
    let page = Page::mount().await;
    assert_eq!(page.count(), "5");
    assert_eq!(page.texts(".source.left .badge"), ["×2", "×1", "×2", "×0", "×0", "×0"]);
    assert_eq!(page.texts(".formula")[..2], ["2 × 2 = 4", "1 × 1 = 1"]);
    assert_eq!(page.texts(".gutter.matches path:not(.stop)").len(), 5);
    assert_eq!(page.texts(".gutter.offspring path").len(), 5);
    assert_eq!(page.find(".dots path").get_attribute("d").unwrap().matches('M').count(), 4);
}

#[wasm_bindgen_test]
async fn a_radio_button_switches_the_join() {
    let page = Page::mount().await;
    page.find("[aria-describedby=size-Cross]").click();
    flush().await;
    assert_eq!(page.count(), "18");
}

#[wasm_bindgen_test]
async fn typing_updates_the_count_and_keeps_the_focus() {
    let page = Page::mount().await;
    page.type_into(BO_KEY, "101").await;
    assert_eq!((page.count(), page.focused()), ("6".into(), "customer_id, row 3".into()));
    page.press("ArrowUp", false).await;
    assert_eq!(page.focused(), "customer_id, row 2");
    page.press("z", true).await;
    assert_eq!(page.count(), "5");
}

#[wasm_bindgen_test]
async fn focusing_a_row_lights_its_sources_and_offspring() {
    let page = Page::mount().await;
    let lit = |table: &str| page.texts(&format!("{table} tr.lit .number")).join(" ");
    page.send(".source.left [aria-label='status, row 3']", "focusin").await;
    assert_eq!([lit(".left"), lit(".right"), lit(".result")], ["3", "1 2", "4 5"]);
    page.send(".result tbody tr:nth-child(2)", "focusin").await;
    assert_eq!([lit(".left"), lit(".right"), lit(".result")], ["1", "2", "2"]);
}

#[wasm_bindgen_test]
async fn text_stays_text_and_null_stands_apart() {
    let page = Page::mount().await;
    let name = |row| format!(".source.right [aria-label='customer_name, row {row}']");
    page.type_into(&name(1), "<b>x</b> ").await;
    page.type_into(&name(2), "NULL").await;
    page.type_into(&name(3), "").await;
    assert_eq!(page.texts(".result td:last-child")[..3], ["<b>x</b>·", "NULL", "NULL"]);
    assert_eq!((page.texts(".result .null").len(), page.texts(".result td b").len()), (1, 0));
}
