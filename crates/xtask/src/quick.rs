//! `cargo xtask test --quick`: the checks that need no browser and no release build, and the tests of what changed.
//!
//! It builds with the same command lines as the full run. Cargo then redoes only the changed crates and those that
//! depend on them; naming those with `--package` would unify features differently, and rebuild their libraries.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::check::{self, NATIVE_CLIPPY, NATIVE_TESTS};
use crate::shell::{Shell, run, step};
use crate::workspace::Workspace;
use crate::{changes, install};

/// A line of cargo's JSON output about something that it built.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    executable: PathBuf,
    profile: Profile,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

pub fn test(shell: &Shell) -> Result<()> {
    install::linters(shell)?;
    install::npm_packages(shell)?;
    let workspace = Workspace::read(shell)?;
    check::sources(shell, &workspace)?;
    let affected = changes::affected(&workspace, &shell.root, &changes::changed_files(shell)?)?;
    if affected.is_empty() {
        step("No crate has changed");
        return Ok(());
    }
    step("Clippy, native");
    shell.run(NATIVE_CLIPPY)?;
    step("Building the tests");
    let tests = build_tests(shell)?;
    for package in affected {
        let Some(folder) = &package.folder else { continue };
        step(&format!("Tests of {}", package.name));
        for test in tests.iter().filter(|test| test.manifest_path.parent() == Some(folder)) {
            let mut command = shell.program(&test.executable)?;
            run(command.arg("--quiet").current_dir(folder).env("CARGO_MANIFEST_DIR", folder))?;
        }
    }
    step("Examples in the Rust docs");
    shell.run(&format!("{NATIVE_TESTS} --doc --quiet"))
}

fn build_tests(shell: &Shell) -> Result<Vec<Artifact>> {
    let line = format!("{NATIVE_TESTS} --no-run --message-format json-render-diagnostics");
    let output = shell.command(&line)?.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the tests do not build");
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let artifacts = lines.filter_map(|line| serde_json::from_slice::<Artifact>(line).ok());
    let mut tests: Vec<Artifact> = artifacts.filter(|artifact| artifact.profile.test).collect();
    ensure!(!tests.is_empty(), "cargo named no test programs");
    tests.sort_by(|a, b| a.executable.cmp(&b.executable));
    Ok(tests)
}
