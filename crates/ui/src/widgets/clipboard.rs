use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::ClipboardEvent;
use yew::platform::spawn_local;

#[wasm_bindgen]
extern "C" {
    // Caught, because pages served over plain HTTP have no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_clipboard(text: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = readText)]
    fn read_text() -> Result<Promise, JsValue>;
}

/// `None` if the browser or the user refuses.
pub async fn read_clipboard() -> Option<String> {
    JsFuture::from(read_text().ok()?).await.ok()?.as_string()
}

pub fn pasted_text(event: &ClipboardEvent) -> Option<String> {
    event.clipboard_data()?.get_data("text/plain").ok()
}

/// Puts a text on the clipboard, and returns whether the browser allowed that.
pub fn try_copy(text: &str) -> impl Future<Output = bool> + use<> {
    let writing = write_clipboard(text);
    async { async { JsFuture::from(writing?).await }.await.is_ok() }
}

/// Puts a text on the clipboard, and reports in words how that went.
pub fn copy(text: &str, report: impl FnOnce(&'static str) + 'static) {
    let copying = try_copy(text);
    spawn_local(async {
        report(if copying.await { "Copied." } else { "The browser refused. Select the text and copy it." });
    });
}
