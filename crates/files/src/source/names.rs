//! Matches the columns of a folder's parts by name.

use joinlens_core::{Code, Error, Result, counted, same_name};

/// The columns of all parts.
pub struct Merged {
    pub names: Vec<String>,
    /// For each part, where it has each of those.
    pub positions: Vec<Vec<Option<usize>>>,
    /// Names the columns that some parts lack.
    pub notes: Vec<String>,
}

/// A table may have gained columns over time, so one part must have all the columns of the others. Where a writer
/// leaves out columns that have no value, as with JSON, `is_sparse` allows any.
pub fn merge(paths: &[String], parts: &[Vec<String>], is_sparse: bool) -> Result<Merged> {
    let widest = (0..parts.len()).rev().max_by_key(|&part| parts[part].len()).unwrap_or(0);
    let mut names = parts[widest].clone();
    for (part, own) in parts.iter().enumerate() {
        let more = missing_from(&names, own);
        if !more.is_empty() && !is_sparse {
            let message = format!(
                "The files are not one table, since their columns differ: {} has {}, where {} has {}.",
                paths[widest],
                quoted(&missing_from(own, &names)),
                paths[part],
                quoted(&more),
            );
            return Err(Error::new(Code::DifferingSchemas, message));
        }
        names.extend(more);
    }
    let positions: Vec<Vec<_>> =
        parts.iter().map(|own| names.iter().map(|name| position(own, name)).collect()).collect();
    let note = |(column, name): (usize, &String)| {
        let mut lacking = paths.iter().zip(&positions).filter(|(_, own)| own[column].is_none());
        let (path, _) = lacking.next()?;
        let files = match lacking.count() {
            0 => path.clone(),
            others => format!("{path} and {}", counted(others as u64, "other file")),
        };
        Some(format!("The files’ schemas differ: `{name}` is missing from {files}, and is NULL there."))
    };
    Ok(Merged { notes: names.iter().enumerate().filter_map(note).collect(), names, positions })
}

pub fn position(names: &[String], name: &str) -> Option<usize> {
    names.iter().position(|own| own == name).or_else(|| names.iter().position(|own| same_name(own, name)))
}

pub fn missing_from(names: &[String], others: &[String]) -> Vec<String> {
    if names == others {
        return Vec::new();
    }
    others.iter().filter(|name| position(names, name).is_none()).cloned().collect()
}

pub fn quoted(names: &[String]) -> String {
    format!("`{}`", names.join("`, `"))
}
