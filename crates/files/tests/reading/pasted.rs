use joinlens_files::{PastedTable, find_tables, has_header, pasted_table, read_pasted};

use crate::{read_with, shown};

/// Each sample is `=== title`, the text, `=>`, and the tables in it.
const SAMPLES: &str = include_str!("printed.txt");

fn samples() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    SAMPLES[4..].split("\n=== ").map(|sample| {
        let (title, rest) = sample.split_once('\n').unwrap();
        let (text, expected) = rest.rsplit_once("=>").unwrap();
        (title, text, expected.trim())
    })
}

fn described(table: &PastedTable) -> String {
    let notes: String = table.notes.iter().map(|note| format!("note: {note}\n")).collect();
    format!("table {}\n{}{notes}", table.name.as_deref().unwrap_or("with no name"), table.csv)
}

#[test]
fn printed_tables_are_found_in_any_text() {
    for (title, text, expected) in samples() {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let found: String = find_tables(&text).iter().map(described).collect();
            assert_eq!(found.trim(), expected, "{title}");
        }
    }
}

#[test]
fn prose_code_and_delimited_text_hold_no_printed_table() {
    for text in [
        "id,name\n1,Ari\n2,Bo\n",
        "id|name\n1|Ari\n2|Bo\n",
        "\tid\tname\n0\t1\tAri\n1\t2\tBo\n",
        "name\nAri Lee\nBo Kims\n",
        "address\n0 Main St\n1 High St\n",
        "Heading\n-------\nSome prose, under it.\n\n- a list\n- of things\n",
        "    x = f(a)\nif x: go(ab)\nelse: no(ab)\n",
        "id,body\n1,\"See:\n| a | b |\n|---|---|\n| 1 | 2 |\n\"\n",
        "# ------\n# Shop\n# ------\n\na,b\n1,2\n",
        "== Physical Plan ==\n*(1) Project [id]\n+- Filter (a | b)\n   +- Scan\n",
    ] {
        assert_eq!(find_tables(text), [], "{text:?}");
    }
}

#[test]
fn one_column_is_told_from_csv() {
    for (text, columns) in [
        ("Name\nSmith, John\nDoe, Jane\n", 1),
        ("Last, First\nSmith, John\nDoe, Jane\n", 1),
        ("Smith, John\nDoe, Jane\nCher", 1),
        ("amount\n1,200\n3,400.50", 1),
        ("1,200\n3,400.50", 1),
        ("tags\na,b\nc,d", 1),
        ("March 3, 2025\nMay 4, 2025", 1),
        ("\"a,b\nc\"\nd\n", 1),
        ("id,name\n1,Ari\n2,Bo", 2),
        ("id, name\n1, Ari\n2, Bo", 2),
        ("first, last\nAri, Lee", 2),
        ("a;b;c\nx;y;z", 3),
        ("id,name\n1,\"Smith, John\"", 2),
        ("Sales\nid,name\n1,Ari", 2),
        ("id\tname\n1\tSmith, John", 2),
    ] {
        let table = pasted_table(text);
        let file = read_with(&table.csv, table.options);
        assert_eq!(file.types.len(), columns, "{text:?}: {}", shown(&file));
    }
}

#[test]
fn a_first_row_that_is_like_the_others_is_no_header() {
    let block = |rows: &str| read_pasted(&rows.replace(',', "\t").replace('/', "\n"));
    for rows in [
        "K101,4.50/K102,12.00",
        "K101,tea/K102,jam",
        "1,Ari/2,Bo",
        "1,2,3/4,5,6",
        "Ari,2000/Bo,1500",
        "2025-03-01,x/2025-03-02,y",
        "a@b.org,Ari/c@d.org,Bo",
        "NULL,5/x,6",
        "tea,$4.50/7up,$1.00",
        "17/18/19",
    ] {
        assert!(!has_header(&block(rows)), "{rows}");
    }
    for rows in [
        "id,name/1,Ari",
        "name,city/Ari,Rome",
        "id,2023,2024/1,5,6",
        "country,2023,2024/FR,2001,2007",
        "country,2024/FR,67/DE,83",
        "item,2024-01,2024-02/tea,5,6",
        "name,1,2,3/Ari,7,5,6",
        "0,1,2/5,3,8",
        "q1,q2/a1,b2",
        "id,5/1,7",
        "id,name",
    ] {
        assert!(has_header(&block(rows)), "{rows}");
    }
}

#[test]
fn damaged_samples_give_whole_tables_or_none() {
    let mut rng = fastrand::Rng::with_seed(3);
    let pieces = ["|", "\n", " ", "-", "+", "│", "東", "\"", "\\", "…", "0", "\t", "  ", ""];
    let mut tables = 0;
    for (_, sample, _) in samples() {
        for _ in 0..60 {
            let mut text: Vec<String> = sample.chars().map(String::from).collect();
            for _ in 0..rng.u32(1..6) {
                let at = rng.u32(..text.len() as u32) as usize;
                let end = text.len().min(at + rng.u32(1..12) as usize);
                text[at..end].fill(String::new());
                text[at] = pieces[rng.u32(..pieces.len() as u32) as usize].to_owned();
            }
            let text = text.concat();
            let _ = has_header(&read_pasted(&pasted_table(&text).csv));
            for table in find_tables(&text) {
                let error = crate::try_read(&table.csv, table.options).err();
                assert!(error.as_ref().is_none_or(|error| error.line.is_none()), "{text}\n{error:?}");
                tables += 1;
            }
        }
    }
    assert!(tables > 1000, "{tables}");
}

#[test]
fn a_file_with_a_printed_table_is_read_as_that_table() {
    for (title, text, _) in samples() {
        let table = find_tables(text).remove(0);
        let file = crate::read(text);
        assert_eq!(shown(&file), shown(&read_with(&table.csv, table.options)), "{title}");
        assert!(table.notes.iter().all(|note| file.report.notes.contains(note)), "{title}");
        assert_eq!(shown(&read_with(text, file.report.options.clone())), shown(&file), "{title}");
    }
    let nulls = crate::read("+----+\n|   k|\n+----+\n|   1|\n|NULL|\n+----+\n");
    assert_eq!(shown(&nulls), "k bigint: 1 NULL");
    assert_eq!(crate::read("a|b\nx|y\n--|--\nz|w\n").texts.rows(), 3);
}

#[test]
fn stray_quotes_in_a_block_swallow_no_row() {
    let table = pasted_table("1\t\"Open\n2\tDisc 12\"");
    assert_eq!(shown(&read_with(&table.csv, table.options)), "_c0 bigint: 1 2 | _c1 string: \"Open Disc 12\"");
}
