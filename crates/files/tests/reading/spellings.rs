use joinlens_files::{DateOrder, DecimalMark, ImportOptions, Imported, block_as_text, read_pasted};

use crate::{chosen, read, read_with, shown};

#[test]
fn titles_and_blank_rows_and_columns_are_skipped_and_named() {
    for (text, is_noted) in [
        ("Sales\nid,name\n1,Ari\n2,Bo", true),
        ("Sales, 2025\n\nid;name\n1;Ari\n2;Bo", true),
        ("Sales report,\nRun today,\n,\nid,name\r\n1,Ari\r\n2,Bo", true),
        ("# made by a script, today, at noon\nid,name\n1,Ari\n2,Bo", true),
        ("sep=;\nid;name\n1;Ari\n2;Bo", true),
        ("id,name\n1,Ari\n,\n2,Bo\n , \n", true),
        (",,\n,id,name\n,1,Ari\n,2,Bo", false),
        ("id,name,\n1,Ari,\n2,Bo,", false),
        ("id,name\n1,Ari,\n2,Bo,,", false),
        (&block_as_text(&read_pasted("Sales report\n\nid\tname\n1\tAri\n2\tBo\n")), true),
    ] {
        let file = read(text);
        assert_eq!(
            (&*shown(&file), !file.report.notes.is_empty()),
            ("id bigint: 1 2 | name string: Ari Bo", is_noted),
            "{text:?}"
        );
        assert_eq!(shown(&read_with(text, file.report.options.clone())), shown(&file));
    }
    assert_eq!(shown(&read(",a\nx,y\n1,2")), "_c0 string: x 1 | a string: y 2");
}

#[test]
fn numbers_and_dates_are_read_only_where_their_meaning_is_sure() {
    for (cells, expected) in [
        ("1,5/1.204,75", "double: 1.5 1204.75"),
        ("1,204.75/-3", "double: 1204.75 -3"),
        ("1,234,567/1,000", "bigint: 1234567 1000"),
        ("12,34,567/5", "bigint: 1234567 5"),
        ("1 204,5/1'000", "double: 1204.5 1000"),
        ("1,1/1,10", "string: 1,1 1,10"),
        ("01,5/2,5", "string: 01,5 2,5"),
        ("123 456/1", "string: 123 456 1"),
        ("192.168.100.200/1.200.300", "string: 192.168.100.200 1.200.300"),
        ("1.234/2.5", "double: 1.234 2.5"),
        ("$1,200.50/($4.00)/-$3/$ (2.25)/$-", "double: 1200.50 -4.00 -3 -2.25 0"),
        ("£1,200/£5", "bigint: 1200 5"),
        ("1.200,50 €/4,00 €-", "double: 1200.50 -4.00"),
        ("CHF 1'200.00/CHF -5", "double: 1200.00 -5"),
        ("35.25-/12.10", "double: -35.25 12.10"),
        ("−3/4", "bigint: -3 4"),
        ("(3)/4", "bigint: -3 4"),
        ("(1)/(2)", "string: (1) (2)"),
        ("$5/€5", "string: $5 €5"),
        ("EUR100/EUR200", "string: EUR100 EUR200"),
        ("-(5)/4", "string: -(5) 4"),
        ("=\"00123\"/=\"7\"", "string: 00123 7"),
        ("=\"1,5\"/=\"7\"", "string: 1,5 7"),
        ("'-'/'+'", "string: '-' '+'"),
        ("1.3.2025/02.03.2025", "date: 2025-03-01 2025-03-02"),
        ("03-Mar-2025/4-MAY-2025", "date: 2025-03-03 2025-05-04"),
        ("May 3, 2025/June 4, 2025", "date: 2025-05-03 2025-06-04"),
        ("25.03.99/01.02.25", "date: 1999-03-25 2025-02-01"),
        ("25.03.2025 1:05 PM/1.3.2025 00:00", "timestamp: 2025-03-25 13:05 2025-03-01 00:00"),
        ("1.2.10/1.3.10", "string: 1.2.10 1.3.10"),
    ] {
        let file = read(&format!("k;v\n1;{}", cells.replace('/', "\n1;")));
        assert_eq!(shown(&file).split_once("| v ").unwrap().1, expected);
        assert_eq!((file.report.decimal_question, file.report.dates_question), (None, None), "{cells}");
    }
    assert_eq!(shown(&read("a;b\n1.204;0,5")), "a bigint: 1204 | b double: 0.5");
    assert_eq!(shown(&read("d\n3/25/2025\n3/2/2025")), "d date: 2025-03-25 2025-03-02");
}

#[test]
fn what_is_ambiguous_stays_text_until_it_is_answered() {
    let text = "n;d;mixed\n1,234;1/2/2025;2025-03-01\n5;3/4/2025;3/2/25";
    let file = read(text);
    assert_eq!(shown(&file), "n string: 1,234 5 | d string: 1/2/2025 3/4/2025 | mixed string: 2025-03-01 3/2/25");
    assert!(file.report.decimal_question.unwrap().contains("“1,234”"));
    assert!(file.report.dates_question.unwrap().ends_with("d, mixed."));
    let answers =
        ImportOptions { decimal: Some(DecimalMark::Point), dates: Some(DateOrder::MonthFirst), ..Default::default() };
    assert_eq!(
        shown(&read_with(text, answers)),
        "n bigint: 1234 5 | d date: 2025-01-02 2025-03-04 | mixed date: 2025-03-01 2025-03-02"
    );
}

#[test]
fn the_cell_that_keeps_numbers_text_is_named() {
    for odd in ["Total", "#DIV/0!", "35%", "12 kg"] {
        let file = read(&format!("n,name\n1,a\nNA,b\n-2.5,c\n{odd},d\n4,5"));
        assert_eq!(file.report.notes, [format!("n stays text: row 4 holds “{odd}” among numbers.")]);
    }
    assert_eq!(read("zip,code\n02134,A1\n10001,7\n94105,B2\n60601,8").report.notes, [""; 0]);
}

#[test]
fn sort_codes_and_dots_that_may_group_thousands_stay_text_until_it_is_answered() {
    let codes = "id,sort_code\n1,20-01-15\n2,30-10-12";
    assert_eq!(shown(&read(codes)), "id bigint: 1 2 | sort_code string: 20-01-15 30-10-12");
    assert!(read(codes).report.dates_question.unwrap().contains("“20-01-15”"));
    let day_first = ImportOptions { dates: Some(DateOrder::DayFirst), ..Default::default() };
    assert!(shown(&read_with(codes, day_first.clone())).ends_with("date: 2015-01-20 2012-10-30"));
    let statement = read_with("day,Sort Code\n01/02/2025,20-01-15", day_first);
    assert_eq!(shown(&statement), "day date: 2025-02-01 | Sort Code string: 20-01-15");

    for text in ["1;1.234\n2;12.500\n3;7", "1\t1.234\n2\t12.500\n3\t7"] {
        assert_eq!(shown(&read(text)), "_c0 bigint: 1 2 3 | _c1 string: 1.234 12.500 7");
        assert!(read(text).report.decimal_question.unwrap().contains("“1.234”"));
        let answered = |mark| shown(&read_with(text, ImportOptions { decimal: Some(mark), ..Default::default() }));
        assert!(answered(DecimalMark::Comma).ends_with("bigint: 1234 12500 7"));
        assert!(answered(DecimalMark::Point).ends_with("double: 1.234 12.500 7"));
    }
    assert_eq!(shown(&read("v,k\n1.234,a\n12.500,b")), "v double: 1.234 12.500 | k string: a b");
    assert_eq!(shown(&read("v;w\n1.234;0.5")), "v double: 1.234 | w double: 0.5");
}

#[test]
fn null_words_are_null_among_values_and_text_among_text() {
    for word in ["NULL", "null", "\\N", "#N/A"] {
        let file = read(&format!("n;d;money;zip;k\n1;25/3/2025;$1.50;007;a\n{word};{word};{word};{word};b"));
        let expected = "n bigint: 1 NULL | d date: 2025-03-25 NULL | money double: 1.50 NULL | zip string: 007 NULL";
        assert!(shown(&file).starts_with(expected), "{}", shown(&file));
        assert!(file.texts.columns()[..4].iter().all(|column| column.is_null(1)), "{word}");
        assert!(file.report.notes[0].contains(word));
    }
    let text = "name,n\nAri,1\nnull,-999\n\\N,NULL\nNA,2";
    let nulls =
        |file: &Imported, at: usize| (0..4).filter(|&row| file.texts.columns()[at].is_null(row)).collect::<Vec<_>>();
    let file = read(text);
    assert_eq!([nulls(&file, 0), nulls(&file, 1)], [[2], [2]]);
    assert_eq!(nulls(&chosen(text, &file), 0), [1, 2]);
    let own = read_with(
        "name,n\nAri,1\nnull,-999\n\\N,3\nNA,2",
        ImportOptions { nulls: Some(vec!["NA".into(), "-999".into()]), ..Default::default() },
    );
    assert_eq!([nulls(&own, 0), nulls(&own, 1)], [[3], [1]]);
}
