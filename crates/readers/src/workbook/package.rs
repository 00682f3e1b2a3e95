//! Finds the parts of a workbook that is a zip archive.

use std::io::{BufRead, BufReader};

use joinlens_core::Result;

use super::unreadable;
use super::xml::{Attributes, Node, walk};
use crate::archive::Zip;

/// Programs differ in case and in slashes.
pub(super) fn normal_path(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches('/').to_ascii_lowercase()
}

pub(super) fn part<'a>(archive: &'a mut Zip, path: &str) -> Result<impl BufRead + use<'a>> {
    let wanted = normal_path(path);
    let index = archive.file_names().position(|name| name.is_ok_and(|name| normal_path(&name) == wanted));
    let index = index.ok_or_else(|| unreadable(format!("{path} is missing")))?;
    Ok(BufReader::new(archive.by_index(index).map_err(unreadable)?))
}

/// The path of the part that the part at `from` refers to. The archive's own references are from "".
pub(super) fn related(archive: &mut Zip, from: &str, is_wanted: impl Fn(&Attributes<'_>) -> bool) -> Result<String> {
    let (folder, name) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
    let mut target = None;
    walk(part(archive, &format!("{folder}_rels/{name}.rels"))?, |node| {
        if let Node::Open("Relationship", attributes) = node
            && is_wanted(&attributes)
        {
            target = attributes.text("Target");
        }
        Ok(())
    })?;
    let target = target.ok_or_else(|| unreadable("a part is missing"))?;
    Ok(normal_path(&if target.starts_with('/') { target } else { format!("{folder}{target}") }))
}
