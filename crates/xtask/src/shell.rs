//! Runs programs from the repository's root, with the tool cache on their PATH.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

pub struct Shell {
    pub root: PathBuf,
    /// Shared by all clones, so that each tool is installed once.
    pub cache: PathBuf,
    path: Vec<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
}

impl Shell {
    pub fn new() -> Result<Self> {
        let manifest = env::var_os("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
        let cache = match env::var_os("JOINLENS_TOOLS") {
            Some(folder) => std::path::absolute(folder)?,
            None => dirs::cache_dir().context("no cache folder is known; set JOINLENS_TOOLS")?.join("joinlens"),
        };
        std::fs::create_dir_all(&cache)?;
        Ok(Self {
            root: Path::new(&manifest).ancestors().nth(2).context("xtask is not in crates/")?.to_owned(),
            cache,
            path: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
            variables: Vec::new(),
        })
    }

    pub fn prepend_path(&mut self, folder: PathBuf) {
        self.path.insert(0, folder);
    }

    pub fn set(&mut self, name: &'static str, value: impl Into<OsString>) {
        self.variables.push((name, value.into()));
    }

    pub fn find(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, env::join_paths(&self.path).ok(), &self.root).ok()
    }

    /// A command line whose words hold no spaces. Paths are added with `arg`.
    pub fn command(&self, line: &str) -> Result<Command> {
        let mut words = line.split_whitespace();
        let program = words.next().unwrap_or_default();
        let mut command =
            self.program(&self.find(program).with_context(|| format!("`{program}` is not installed"))?)?;
        command.args(words);
        Ok(command)
    }

    pub fn program(&self, path: &Path) -> Result<Command> {
        let mut command = Command::new(path);
        command.current_dir(&self.root).env("PATH", env::join_paths(&self.path)?);
        // `cargo run` sets these for its own toolchain and package, and we may start others.
        let inherited = env::vars_os().map(|(name, _)| name).filter(|name| {
            let name = name.to_string_lossy();
            ["CARGO", "RUSTUP_TOOLCHAIN", "LD_LIBRARY_PATH"].contains(&&*name)
                || name.starts_with("CARGO_PKG_")
                || name.starts_with("CARGO_MANIFEST_")
        });
        for name in inherited {
            command.env_remove(name);
        }
        command.envs(self.variables.iter().cloned());
        Ok(command)
    }

    pub fn run(&self, line: &str) -> Result<()> {
        run(&mut self.command(line)?)
    }

    /// What a command prints, if it exists and succeeds.
    pub fn output(&self, line: &str) -> Option<String> {
        let output = self.command(line).ok()?.stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

pub fn step(title: &str) {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let seconds = START.elapsed().as_secs();
    eprintln!("\n==> [{}:{:02}] {title}", seconds / 60, seconds % 60);
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {}", describe(command)))?;
    ensure!(status.success(), "{} failed ({status})", describe(command));
    Ok(())
}

/// For downloads, which can hang behind a proxy.
pub fn run_within(minutes: u64, command: &mut Command) -> Result<()> {
    let mut child = command.spawn().with_context(|| format!("could not start {}", describe(command)))?;
    let Some(status) = child.wait_timeout(Duration::from_secs(minutes * 60))? else {
        child.kill()?;
        child.wait()?;
        bail!("{} did not finish in {minutes} minutes", describe(command));
    };
    ensure!(status.success(), "{} failed ({status})", describe(command));
    Ok(())
}

fn describe(command: &Command) -> String {
    let words: Vec<_> =
        [command.get_program()].into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    format!("`{}`", words.join(" "))
}
