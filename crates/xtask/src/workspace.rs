//! The workspace's crates and what each depends on, as `cargo metadata` tells it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::shell::Shell;

/// Our own crates go by their folders' names: `core` for `joinlens-core`.
const OWN_PREFIX: &str = "joinlens-";

/// Packages are keyed by cargo's id, since one name can have several versions.
#[derive(Default)]
pub struct Workspace {
    pub packages: BTreeMap<String, Package>,
}

#[derive(Default)]
pub struct Package {
    pub name: String,
    /// `None` for a package that is not ours.
    pub folder: Option<PathBuf>,
    pub dependencies: Vec<String>,
    /// What only its tests or its build script use.
    pub dev_dependencies: Vec<String>,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Manifest>,
    workspace_members: BTreeSet<String>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Manifest {
    id: String,
    name: String,
    manifest_path: PathBuf,
}

#[derive(Deserialize)]
struct Resolve {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// `None` for a normal dependency.
    kind: Option<String>,
}

impl Workspace {
    /// With every feature on, and for wasm, which is what ships.
    pub fn read(shell: &Shell) -> Result<Self> {
        let line = "cargo metadata --locked --format-version 1 --all-features --filter-platform wasm32-unknown-unknown";
        let output = shell.command(line)?.stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "`cargo metadata` failed");
        Self::parse(&output.stdout)
    }

    pub fn parse(json: &[u8]) -> Result<Self> {
        let metadata: Metadata = serde_json::from_slice(json)?;
        let mut packages = BTreeMap::new();
        for Manifest { id, name, manifest_path } in metadata.packages {
            let package = if metadata.workspace_members.contains(&id) {
                let name = name.strip_prefix(OWN_PREFIX).unwrap_or(&name).to_owned();
                Package { name, folder: manifest_path.parent().map(Into::into), ..Package::default() }
            } else {
                Package { name, ..Package::default() }
            };
            packages.insert(id, package);
        }
        for node in metadata.resolve.nodes {
            let package = packages.get_mut(&node.id).with_context(|| format!("cargo does not list {}", node.id))?;
            for edge in node.deps {
                if edge.dep_kinds.iter().any(|used| used.kind.is_none()) {
                    package.dependencies.push(edge.pkg);
                } else {
                    package.dev_dependencies.push(edge.pkg);
                }
            }
        }
        Ok(Self { packages })
    }

    pub fn members(&self) -> impl Iterator<Item = &Package> {
        self.packages.values().filter(|package| package.folder.is_some())
    }

    /// For each package that these lead to through normal dependencies, a shortest path that ends in it.
    pub fn paths_from(&self, first: &[String]) -> Vec<Vec<&Package>> {
        let mut paths = Vec::new();
        let mut seen = BTreeSet::new();
        let mut waiting: VecDeque<_> = first.iter().map(|id| (Vec::new(), id)).collect();
        while let Some((mut path, id)) = waiting.pop_front() {
            if !seen.insert(id) {
                continue;
            }
            let package = &self.packages[id];
            path.push(package);
            waiting.extend(package.dependencies.iter().map(|next| (path.clone(), next)));
            paths.push(path);
        }
        paths
    }

    /// Cargo's metadata for lines such as `joinlens-plan: joinlens-core dev:fastrand`.
    #[cfg(test)]
    pub fn sketch(lines: &[&str]) -> Self {
        use serde_json::json;

        let edge = |word: &str| match word.split_once(':') {
            Some((kind, name)) => json!({ "pkg": name, "dep_kinds": [{ "kind": kind }] }),
            None => json!({ "pkg": word, "dep_kinds": [{ "kind": null }] }),
        };
        let mut packages = Vec::new();
        let mut members = Vec::new();
        let mut nodes = Vec::new();
        for (name, used) in lines.iter().map(|line| line.split_once(':').unwrap()) {
            let folder = name.strip_prefix(OWN_PREFIX);
            members.extend(folder.and(Some(name)));
            let manifest_path = format!("/repo/crates/{}/Cargo.toml", folder.unwrap_or(name));
            packages.push(json!({ "id": name, "name": name, "manifest_path": manifest_path }));
            nodes.push(json!({ "id": name, "deps": used.split_whitespace().map(edge).collect::<Vec<_>>() }));
        }
        let metadata = json!({ "packages": packages, "workspace_members": members, "resolve": { "nodes": nodes } });
        Self::parse(metadata.to_string().as_bytes()).unwrap()
    }
}
