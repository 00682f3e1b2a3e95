use anyhow::Result;

use crate::shell::{Shell, step};
use crate::{install, python, site};

const WASM: &str = "--target wasm32-unknown-unknown --package joinlens-lang --package joinlens-engine --package joinlens-ui --all-features";

pub fn test(shell: &mut Shell) -> Result<()> {
    install::build_tools(shell)?;
    install::linters(shell)?;
    install::browser(shell)?;
    python::flights(shell)?;
    shell.set("WASM_BINDGEN_TEST_TIMEOUT", "300");

    for (title, line) in [
        ("Formatting", "cargo fmt --all --check"),
        ("JavaScript lints and types", "npm run --silent lint"),
        ("Clippy, native", "cargo clippy --locked --workspace --all-targets --all-features -- -D warnings"),
        ("Clippy, wasm", &format!("cargo clippy --locked {WASM} --all-targets -- -D warnings")),
        ("Native tests", "cargo test --locked --workspace --all-features"),
        ("wasm tests in headless Chromium", &format!("cargo test --locked {WASM} --tests")),
    ] {
        step(title);
        shell.run(line)?;
    }
    site::build(shell)?;
    step("The release build, in Chromium and in Node");
    shell.run("npx playwright test --config tests/browser")
}

pub fn bench(shell: &mut Shell) -> Result<()> {
    site::build(shell)?;
    install::browser(shell)?;
    step("Measuring");
    shell.run("node tests/bench/keystroke.js")
}
