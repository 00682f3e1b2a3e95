//! `localStorage`, which may be blocked or full at any moment.

use web_sys::Storage;

fn local() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

/// What only this tab sees. It lasts through a reload.
pub fn of_this_tab() -> Option<Storage> {
    gloo::utils::window().session_storage().ok()?
}

pub fn read(key: &str) -> Option<String> {
    local()?.get_item(key).ok()?
}

/// Returns whether it was stored.
pub fn write(key: &str, value: &str) -> bool {
    local().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub fn remove(key: &str) {
    if let Some(storage) = local() {
        let _ = storage.remove_item(key);
    }
}

/// Blocked storage is empty too.
pub fn is_empty() -> bool {
    local().and_then(|storage| storage.length().ok()).unwrap_or(0) == 0
}

/// `None` where storage is blocked.
pub fn keys() -> Option<Vec<String>> {
    let storage = local()?;
    Some((0..storage.length().ok()?).filter_map(|at| storage.key(at).ok()?).collect())
}
