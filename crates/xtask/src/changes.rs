//! Which crates' tests the work in progress could break.

use std::path::Path;

use anyhow::{Context, Result};

use crate::shell::Shell;
use crate::sources::rust_files;
use crate::workspace::{Package, Workspace};

/// A change to one of these can alter any crate.
const SHARED_FILES: [&str; 3] = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml"];

/// The files that differ from where this branch left `main`, committed or not, as paths from the root.
pub fn changed_files(shell: &Shell) -> Result<Vec<String>> {
    let base = ["main", "origin/main"].iter().find_map(|branch| shell.output(&format!("git merge-base HEAD {branch}")));
    let base = base.as_deref().unwrap_or("HEAD");
    let mut files = Vec::new();
    for line in [&format!("git diff -z --name-only --no-renames {base}"), "git ls-files -z --others --exclude-standard"]
    {
        let listed = shell.output(line).with_context(|| format!("`{line}` failed"))?;
        files.extend(listed.split_terminator('\0').map(str::to_owned));
    }
    Ok(files)
}

/// The crates that changed or that read a changed file, and then those that depend on them.
pub fn affected<'a>(workspace: &'a Workspace, root: &Path, files: &[String]) -> Result<Vec<&'a Package>> {
    let mut changed = Vec::new();
    for member in workspace.members() {
        let Some(folder) = &member.folder else { continue };
        let sources = rust_files(folder)?;
        let concerns = |file: &String| {
            SHARED_FILES.contains(&file.as_str())
                || root.join(file).starts_with(folder)
                || sources.iter().any(|(_, source)| reads(source, file))
        };
        if files.iter().any(concerns) {
            changed.push(member);
        }
    }
    Ok(with_dependents(workspace, changed))
}

/// Whether Rust source names a file outside its crate, or the file's folder, by a relative path.
fn reads(source: &str, file: &str) -> bool {
    let folder = file.rsplit_once('/').map_or(file, |(folder, _)| folder);
    source.contains(&format!("../{folder}"))
}

fn with_dependents<'a>(workspace: &'a Workspace, mut changed: Vec<&'a Package>) -> Vec<&'a Package> {
    let is_changed = |package: &Package| changed.iter().any(|&own| std::ptr::eq(own, package));
    let depends_on_change = |member: &&Package| {
        let used = [&member.dependencies[..], &member.dev_dependencies].concat();
        !is_changed(member) && workspace.paths_from(&used).into_iter().flatten().any(is_changed)
    };
    let dependents: Vec<&Package> = workspace.members().filter(depends_on_change).collect();
    changed.extend(dependents);
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_reaches_dependents_and_the_crates_whose_tests_use_it() {
        let workspace = Workspace::sketch(&[
            "joinlens-core:",
            "joinlens-plan: joinlens-core",
            "joinlens-frame: joinlens-plan",
            "joinlens-codegen: joinlens-core dev:joinlens-frame",
            "joinlens-profile: joinlens-codegen",
        ]);
        let plan = workspace.members().filter(|member| member.name == "plan").collect();
        let names: Vec<_> = with_dependents(&workspace, plan).iter().map(|member| &member.name).collect();
        assert_eq!(names, ["plan", "codegen", "frame"]);
    }

    #[test]
    fn a_recording_concerns_the_source_that_includes_it() {
        let source = r#"include_str!(concat!("../../../data/recorded/", $name))"#;
        assert!(reads(source, "data/recorded/joins.json"));
        assert!(!reads(source, "data/browser/site.spec.js") && !reads(source, "NOTES.md"));
    }
}
