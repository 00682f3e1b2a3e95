//! A table on its way in, and which of several files make one.

use joinlens_document::Source;
use joinlens_files::{ImportOptions, PastedTable, table_name};
use web_sys::{Blob, File};

use crate::client::Client;

/// The name of a table of part files that came without their folder.
const LOOSE_PARTS: &str = "parts";

#[derive(Clone)]
pub struct Incoming {
    /// Of its file or folder.
    pub(super) name: String,
    pub(super) origin: Origin,
    pub(super) options: ImportOptions,
}

#[derive(Clone)]
pub(super) enum Origin {
    File(Blob),
    /// As one Blob, and as the files in it.
    Folder(Blob, Vec<File>),
    /// One of several sheets that are opened together. Its table is named after it.
    Sheet(Blob),
    /// A file that was opened as the table of this name.
    Named(Blob, String),
    Paste {
        blob: Blob,
        notes: Vec<String>,
    },
    /// The id of the file that a table was read from.
    Again(String),
}

impl Incoming {
    pub(super) fn of_file(file: &File) -> Self {
        Self { name: file.name(), origin: Origin::File(file.clone().into()), options: ImportOptions::default() }
    }

    /// Each file comes with its path, which starts with its folder's name if that was dropped.
    pub(super) fn of_files(files: &[(String, File)], client: &Client) -> Vec<Self> {
        let table = |group: Group| match group {
            Group::File(at) => Self::of_file(&files[at].1),
            Group::Folder { name, members } => {
                let parts: Vec<_> = members.into_iter().map(|(at, path)| (path, files[at].1.clone())).collect();
                let origin = Origin::Folder(client.folder(&parts), parts.into_iter().map(|(_, file)| file).collect());
                Self { name, origin, options: ImportOptions::default() }
            }
        };
        groups(files.iter().map(|(path, _)| path.as_str())).into_iter().map(table).collect()
    }

    pub(super) fn of_paste(table: PastedTable, unnamed: &str) -> Self {
        let blob = gloo::file::Blob::new(table.csv.as_str()).into();
        let name = format!("{}.csv", table.name.as_deref().unwrap_or(unnamed));
        Self { name, origin: Origin::Paste { blob, notes: table.notes }, options: table.options }
    }

    /// A table's own file, to be read in another way.
    pub fn again(source: &Source, options: ImportOptions) -> Self {
        Self { name: source.name.clone(), origin: Origin::Again(source.id.clone()), options }
    }

    pub(super) fn table_name(&self) -> String {
        match (&self.origin, &self.options.sheet) {
            (Origin::Sheet(_), Some(sheet)) => sheet.trim().to_owned(),
            (Origin::Named(_, table), _) => table.clone(),
            _ => table_name(&self.name).to_owned(),
        }
    }

    /// What a message calls it.
    pub(super) fn title(&self) -> &str {
        if let Origin::Paste { .. } = self.origin { "The pasted table" } else { &self.name }
    }
}

/// Files by their positions.
#[derive(Debug, PartialEq)]
enum Group {
    File(usize),
    /// Each member has its path within the folder.
    Folder {
        name: String,
        members: Vec<(usize, String)>,
    },
}

/// Whether Spark, Hive or Dask gave a file this name, as one of many.
fn is_part(name: &str) -> bool {
    let starts_with_digits = |text: &str, count| text.bytes().take_while(u8::is_ascii_digit).count() >= count;
    let numbered = name.strip_prefix("part").and_then(|rest| rest.strip_prefix(['-', '.', '_']));
    numbered.is_some_and(|rest| starts_with_digits(rest.trim_start_matches(['m', 'r', '-']), 1))
        || (name.starts_with('0') && starts_with_digits(name, 6) && name[6..].starts_with('_'))
}

/// A folder is one table. So is all that was picked from inside a table's folder: parts, partitions and markers.
fn groups<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<Group> {
    let paths: Vec<&str> = paths.collect();
    let is_piece = |path: &str| path.split_once('/').map_or(is_part(path), |(folder, _)| folder.contains('='));
    let has_pieces = paths.len() > 1 && paths.iter().any(|path| is_piece(path));
    let mut groups = Vec::new();
    for (at, &path) in paths.iter().enumerate() {
        let (folder, inner) = match path.split_once('/') {
            _ if has_pieces && (is_piece(path) || path.starts_with(['_', '.'])) => (LOOSE_PARTS, path),
            Some(parts) => parts,
            None => {
                groups.push(Group::File(at));
                continue;
            }
        };
        let member = (at, inner.to_owned());
        match groups.iter_mut().find(|group| matches!(group, Group::Folder { name, .. } if name == folder)) {
            Some(Group::Folder { members, .. }) => members.push(member),
            _ => groups.push(Group::Folder { name: folder.to_owned(), members: vec![member] }),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grouped(paths: &str) -> String {
        let all: Vec<&str> = paths.split(' ').collect();
        let spell = |group: Group| match group {
            Group::File(at) => all[at].to_owned(),
            Group::Folder { name, members } => {
                format!("{name}[{}]", members.into_iter().map(|(_, path)| path).collect::<Vec<_>>().join(" "))
            }
        };
        groups(all.iter().copied()).into_iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn folders_and_parts_are_one_table_each() {
        assert_eq!(grouped("a/x.csv b.csv a/y=1/z.csv c/x.csv"), "a[x.csv y=1/z.csv] b.csv c[x.csv]");
        assert_eq!(
            grouped("part-0.csv _SUCCESS b.csv part-r-01.csv"),
            "parts[part-0.csv _SUCCESS part-r-01.csv] b.csv"
        );
        assert_eq!(grouped("y=1/0.csv y=2/0.csv _delta_log/0.json"), "parts[y=1/0.csv y=2/0.csv _delta_log/0.json]");
        assert_eq!(grouped("000000_0 000001_0"), "parts[000000_0 000001_0]");
    }

    #[test]
    fn other_files_are_tables_of_their_own() {
        for paths in ["part.csv partsupp.csv parts_2024.csv", "202401_a.csv 202402_b.csv", "_old.csv new.csv", "part-0"]
        {
            assert_eq!(grouped(paths), paths);
        }
    }
}
