use gloo::file::ObjectUrl;
use gloo::timers::callback::Timeout;
use wasm_bindgen::JsCast;
use web_sys::{Blob, HtmlAnchorElement};

/// The browser reads the address some time after the click.
const KEEP_MILLIS: u32 = 60_000;

/// Hands a file to the browser's downloads.
pub fn save_file(name: &str, content: Blob) {
    let Ok(link) = gloo::utils::document().create_element("a") else { return };
    let link: HtmlAnchorElement = link.unchecked_into();
    let url = ObjectUrl::from(content);
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(KEEP_MILLIS, move || drop(url)).forget();
}
