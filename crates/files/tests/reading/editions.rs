//! Saved documents name rows by number, so the first edition must read as it always did.

use joinlens_core::Code;
use joinlens_files::ImportOptions;

use crate::{read, read_with, shown, try_read};

fn edition(edition: u8) -> ImportOptions {
    ImportOptions { edition: Some(edition), ..ImportOptions::default() }
}

#[test]
fn the_first_edition_makes_none_of_the_later_guesses() {
    for (text, expected) in [
        ("K101,4.50\nK102,12.00", "K101 string: K102 | 4.50 double: 12.00"),
        ("Account,12345\n\nid,name\n1,tea", "Account string: id 1 | 12345 string: name tea"),
        ("n\n1\nnull\n\\N", "n string: 1 null \\N"),
        ("k,n\na,1\nk,n\nTotal,1\nSource: x,", "k string: a k Total Source: x | n string: 1 n 1 NULL"),
        ("a;b;c\n$5;(4.00);=\"01\"", "a string: $5 | b string: (4.00) | c string: =\"01\""),
        ("a;b\n20-01-15;1.234", "a date: 2015-01-20 | b double: 1.234"),
        ("a\tb\n1\t\"Open\n2\tDisc\"", "a bigint: 1 | b string: Open\n2\tDisc"),
        ("a, b\n1, \"x\"", "a bigint: 1 | b string:  \"x\""),
        ("a|b\n--|--\n1|2", "a string: -- 1 | b string: -- 2"),
    ] {
        let file = read_with(text, edition(1));
        assert_eq!((&*shown(&file), file.report.options.edition), (expected, Some(1)));
        assert_ne!(shown(&read(text)), expected);
    }
}

#[test]
fn a_new_reading_records_its_edition_and_a_later_one_is_refused() {
    assert_eq!(read("a\n1").report.options.edition, Some(2));
    assert_eq!(try_read("a\n1", edition(3)).err().map(|error| error.code), Some(Code::InvalidArgument));
}
