//! Reads Rust sources as text.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// As in `rustfmt.toml`.
const MAX_COLUMNS: usize = 120;

/// Every Rust file under a folder, with its text.
pub fn rust_files(folder: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() && !path.ends_with("target") {
            files.extend(rust_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path)?;
            files.push((path, text));
        }
    }
    files.sort();
    Ok(files)
}

/// rustfmt leaves the inside of `html!` as it is, however long.
pub fn check_width(folder: &Path) -> Result<()> {
    let mut places = Vec::new();
    for (path, text) in rust_files(folder)? {
        places.extend(long_lines(&text).map(|line| format!("{}:{line}", path.display())));
    }
    ensure!(places.is_empty(), "these lines have over {MAX_COLUMNS} columns:\n{}", places.join("\n"));
    Ok(())
}

fn long_lines(text: &str) -> impl Iterator<Item = usize> {
    (1..).zip(text.lines()).filter(|(_, line)| line.chars().count() > MAX_COLUMNS).map(|(number, _)| number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_measured_in_characters() {
        let text = ["→".repeat(120), "x".repeat(121), "x".repeat(120)].join("\r\n");
        assert_eq!(long_lines(&text).collect::<Vec<_>>(), [2]);
    }
}
