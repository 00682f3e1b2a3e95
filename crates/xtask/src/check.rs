use anyhow::Result;

use crate::shell::{Shell, run, step};
use crate::workspace::Workspace;
use crate::{browsers, install, layers, python, site};

pub const NATIVE_CLIPPY: &str = "cargo clippy --locked --workspace --all-targets --all-features -- -D warnings";
pub const NATIVE_TESTS: &str = "cargo test --locked --workspace --all-features";

const WASM: &str = "--target wasm32-unknown-unknown --package joinlens-files --package joinlens-lang \
    --package joinlens-session --package joinlens-engine --package joinlens-ui --all-features";

/// The checks that compile nothing. Both tiers start with them.
pub fn sources(shell: &Shell, workspace: &Workspace) -> Result<()> {
    step("Formatting");
    shell.run("cargo fmt --all --check")?;
    crate::sources::check_width(&shell.root.join("crates/ui"))?;
    step("Dependencies between crates");
    layers::check(workspace)?;
    step("Formatting and lints of the scripts");
    shell.run("npm run --silent lint")
}

pub fn test(shell: &mut Shell) -> Result<()> {
    install::build_tools(shell)?;
    install::linters(shell)?;
    install::mdbook(shell)?;
    let drivers = [("Chromium", browsers::chromium(shell)?), ("Firefox", browsers::firefox(shell)?)];
    python::flights(shell)?;
    python::mkdocs(shell)?;
    python::actionlint(shell)?;
    shell.set("WASM_BINDGEN_TEST_TIMEOUT", "300");

    sources(shell, &Workspace::read(shell)?)?;
    for (title, line) in [
        ("The workflow", "actionlint .github/workflows/site.yml"),
        ("Clippy, native", NATIVE_CLIPPY),
        ("Clippy, wasm", &format!("cargo clippy --locked {WASM} --all-targets -- -D warnings")),
        ("Native tests", NATIVE_TESTS),
        (
            "The core crate as the page has it",
            "cargo test --locked --package joinlens-core --no-default-features --test naive",
        ),
        ("The core crate as a package", "cargo package --locked --allow-dirty --package joinlens-core"),
    ] {
        step(title);
        shell.run(line)?;
    }
    for (browser, driver) in drivers {
        step(&format!("wasm tests in headless {browser}"));
        let mut tests = shell.command(&format!("cargo test --locked {WASM} --tests"))?;
        tests.env_remove("CHROMEDRIVER").env_remove("GECKODRIVER").env(driver.variable, driver.path);
        run(tests.env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", driver.capabilities))?;
    }
    site::build(shell)?;
    step("The release build, in Chromium and in Node");
    shell.run("npx playwright test --config tests/browser")
}

pub fn bench(shell: &mut Shell) -> Result<()> {
    site::build(shell)?;
    browsers::chromium(shell)?;
    python::flights(shell)?;
    step("Measuring");
    shell.run("node tests/bench/keystroke.js")?;
    shell.run("node tests/bench/peers.js")?;
    python::formats(shell)?;
    shell.run("node tests/bench/formats.js")
}
