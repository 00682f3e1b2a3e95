//! What is a row, and what is not.

use fastrand::Rng;
use joinlens_core::{Code, Value};
use joinlens_files::{Conversion, CsvReader, CsvWriter, ImportOptions, Quotes};

use crate::{chosen, read, read_with, said, shown, try_read};

const DRINKS: &str = "id bigint: 1 2 | name string: tea jam";

#[test]
fn a_first_row_of_data_is_kept_and_can_be_made_the_header() {
    let text = "K101,4.50\nK102,12.00";
    let file = read(text);
    assert_eq!(shown(&file), "_c0 string: K101 K102 | _c1 double: 4.50 12.00");
    assert_eq!(shown(&chosen(text, &file)), "K101 string: K102 | 4.50 double: 12.00");
    let no_header = ImportOptions { header: Some(false), ..Default::default() };
    assert_eq!(shown(&read_with("a,,b\nc,,d", no_header)), "_c0 string: a c | _c1 string: NULL NULL | _c2 string: b d");
    assert_eq!(shown(&read("1;2,5\n2;3,5")), "_c0 bigint: 1 2 | _c1 double: 2.5 3.5");
    assert_eq!(read("id,2023,2024\n1,5,6").texts.names(), ["id", "2023", "2024"]);
}

#[test]
fn what_stands_round_the_rows_is_named_and_left_out() {
    for (text, named) in [
        ("Account,12345\nPeriod,March\n\nid,name\n1,tea\n2,jam", "line 4"),
        ("Bank,ACME\nAccount,12345\n,\nid,name\n1,tea\n2,jam", "line 4"),
        ("Bank;ACME\n\nOwner;Ari\nAccount;123\n\nMarch drinks\nid;name\n1;tea\n2;jam", "line 7"),
        ("From,1.3.2025,to,31.3.2025\n\nid,name\n1,tea\n2,jam", "line 3"),
        ("#made\n#today\nid,name\n1,tea\n2,jam", "line 3"),
        ("id,name\n1,tea\nid,name\n2,jam", "repeating the header"),
        ("id,name\n1,tea\n\n\u{feff}\"id\",\"name\"\n2,jam", "repeating the header"),
        ("id,name\n--,----\n1,tea\n2,jam\n\n(2 rows affected)\n", "(2 rows affected)"),
        ("id|name\n1|tea\n2|jam\n(2 rows)\n", "line 4 (“(2 rows)”)"),
        ("id,name\n1,tea\n2,jam\nSource: a survey", "Source: a survey"),
        ("id,name\n1,tea\n2,jam\nSource: a survey, 2024", "Source: a survey"),
        ("id,name\n1,tea\n2,jam\n,\nAll prices are net.,\n", "All prices"),
        ("id,name\n1,tea\n2,jam\n\nPrices are net, rounded, and in euro.\nThank you", "line 6"),
        ("id,name\n1,tea\n2,jam\nTotal,,2", "line 4 (“Total, 2”)"),
        ("id,name\n,2,Grand total\n1,tea\n2,jam", "Grand total"),
        ("\"id\" \"name\"\n\"1\" 1 \"tea\"\n\"2\" 2 \"jam\"\n", "row numbers"),
        ("\"id\",\"name\"\n\"1\",1,\"tea\"\n\"2\",2,\"jam\"\n", "row numbers"),
        ("id name\n1 1 tea\n2 2 jam\n", "row numbers"),
        ("id\tname\n1\t1\ttea\n2\t2\tjam\n", "row numbers"),
        ("id, name\n1, \"tea\"\n2, jam", "A space follows"),
    ] {
        let file = read(text);
        assert_eq!(shown(&file), DRINKS, "{text:?}");
        assert!(said(&file).contains(named), "{text:?}: {}", said(&file));
        assert_eq!(shown(&read_with(text, file.report.options.clone())), DRINKS, "{text:?}");
    }
    assert_eq!(shown(&read("\"mpg\"\n\"Mazda RX4\" 21\n")), "_c0 string: Mazda RX4 | mpg bigint: 21");
    assert_eq!(shown(&read("Account,12345\n\ncode,name\nA,tea")), "code string: A | name string: tea");
}

#[test]
fn rows_that_only_look_like_something_else_stay() {
    for (text, rows) in [
        ("company,sales\nShell,10\nBP,20\nTotal,45", 3),
        ("id,company\n1,Shell\n2,BP\n3,Total", 3),
        ("company,sales\nShell,0\nTotal,0", 2),
        ("k,v\na,1\nb,2\n,3", 3),
        ("name,city\nAri,Rome\n\nBo,Oslo\nCy,Bern", 3),
        ("name,qty\ntea,5\n\njam,6\nrum,7", 3),
        ("tea,5\njam,6\n\nrum,NA\ngin,7", 4),
        ("title,year\nAlien,1979\nStar Wars: A New Hope,", 2),
        ("name,city\nAri Lee,Rome\n\nBo Kim,", 2),
        ("word\nname\nword\nlist", 3),
        ("name\nAri\n\nSmith John", 3),
        ("note,by\nNote: one,Ari\nNote: two,Bo", 2),
        ("note,by\nCall back,Ari\nNote: late,Bo", 2),
    ] {
        let file = read(text);
        assert_eq!(file.texts.rows(), rows, "{text:?}: {}", said(&file));
    }
}

#[test]
fn a_total_that_is_the_sum_is_set_aside_and_can_be_brought_back() {
    for (text, rows, totals) in [
        ("item,n\na,10\nb,20\nc,30\nTotal,60", 3, 1),
        ("item,n\nTotals,30\na,10\nb,20\n", 2, 1),
        ("id,item,n,mean\n1,a,10,2\n2,b,20,4\n,Grand Total,30,3\n", 2, 1),
        ("item;n\na;1.000,10 €\nb;0,20 €\nSumme;1.000,30 €", 2, 1),
        ("item,n\na,$0.33\nb,$0.33\nc,$0.33\nTOTAL:,$1.00", 3, 1),
        ("item,n\na,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,9\nTotal,12", 4, 3),
        ("item,n\na,10\nb,20\nTotal,30\nSource: a survey", 2, 2),
    ] {
        let file = read(text);
        assert_eq!(file.texts.rows(), rows, "{text:?}");
        assert_eq!(chosen(text, &file).texts.rows(), rows + totals, "{text:?}");
    }
    let long: String = (1..=5000).map(|id| format!("{id},2\n")).collect();
    let file = read(&format!("id,n\n{long}id,n\n{long}Total,20000\n"));
    assert_eq!((file.texts.rows(), file.types[0].to_string()), (10_000, "bigint".into()));
    assert!(said(&file).contains("“Total, 20000”"));

    let sheet = Conversion { sheet: Some("A".into()), last_text_lines: Some(vec![0, 0]), ..Default::default() };
    let mut reader = CsvReader::new(0, ImportOptions::default(), Some(sheet)).unwrap();
    reader.push(b"id,n\n1,1.5\nid,n\n2,2\nTotal,3.5\n").unwrap();
    assert_eq!(shown(&reader.finish().unwrap()), "id bigint: 1 2 | n double: 1.5 2");
}

#[test]
fn quotes_are_read_as_the_file_writes_them() {
    for (text, cells) in [
        ("v,n\n\"a\\\\b,\",1\n\"Monitor 24\\\"\",2\n\"1/2\\\" pipe\",3\n\"\",4", "a\\b,/Monitor 24\"/1/2\" pipe/"),
        ("v,n\n\"24\\\"\",2\nHose,7\n", "24\"/Hose"),
        ("v,n\n\"a\\\",b\",2\n", "a\",b"),
        ("v,n\n\"C:\\dir\\\",1\n\"a\\\\b \\\"\"c\",2", "C:\\dir\\/a\\\\b \\\"c"),
        ("v\tn\n\"Open\t1\nDisc 12\"\t2", "\"Open/Disc 12\""),
        ("v\tn\n\"Big\" Al\t1\n\"open\t2\nx\t3", "\"Big\" Al/\"open/x"),
        ("v\tn\n\"two\nlines\"\t1\n\"a\tb\"\t2", "two\nlines/a\tb"),
        ("n,v\n1, \"Smith, John\"\n2, Bo\n3, \"5 in", "Smith, John/ Bo/ \"5 in"),
    ] {
        let file = read(text);
        let column = &file.texts.columns()[file.texts.resolve("v").unwrap()];
        assert_eq!(column.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("/"), cells, "{text:?}");
    }
    assert_eq!(shown(&read("1\t\"Open\n2\tDisc 12\"")), "_c0 bigint: 1 2 | _c1 string: \"Open Disc 12\"");
    let unquoted = ImportOptions { quotes: Some(Quotes::None), ..Default::default() };
    assert_eq!(shown(&read_with("v\n\"a\"", unquoted)), "v string: \"a\"");

    let rows = "Hose,7\n".repeat(12_000);
    let file = read(&format!("v,n\n{rows}\"24\\\"\",2\n{rows}"));
    assert_eq!((file.texts.rows(), file.texts.columns()[0].get(12_000)), (24_001, Value::String("24\"")));
}

#[test]
fn short_rows_are_filled_and_ragged_ones_are_errors_or_skipped() {
    let file = read("id,name,note\n1,tea\n2,jam,sweet\n3");
    assert_eq!(shown(&file), "id bigint: 1 2 3 | name string: tea jam NULL | note string: NULL sweet NULL");
    assert!(said(&file).contains("lines 2 and 4"));
    assert_eq!(shown(&read("a,b\n1,2\n3\n4\n")), "a bigint: 1 3 4 | b bigint: 2 NULL NULL");

    let cut_off = format!("id,name,city\n{}2,ja", "1,tea,Rome\n".repeat(10));
    for (text, line, rows) in [
        ("id,name\n1,tea\n2,jam,x\n3,rum", 3, 2),
        ("id,name\n1,Smith, John\n2,Doe, Jane", 2, 0),
        ("id,name,qty\n1,tea,5\n2,7\n3,rum,1", 3, 2),
        ("id,name,qty\n1,tea,5\njam,7\n3,rum,1", 3, 2),
        ("a,b,c\n1,2,3\n4,5\n6,7,8", 3, 2),
        ("id,name\n1,tea\n\n2,jam,x", 4, 1),
        (&cut_off, 12, 10),
    ] {
        let error = try_read(text, ImportOptions::default()).err().expect(text);
        assert_eq!((error.code, error.line), (Code::RaggedLine, Some(line)), "{text:?}");
        let file = read_with(text, ImportOptions { skip_ragged: true, ..Default::default() });
        assert_eq!(file.texts.rows(), rows, "{text:?}");
        assert!(said(&file).contains("skipped: line") && said(&file).contains(&format!(" {line}")), "{text:?}");
    }
}

#[test]
fn a_download_opens_as_it_was() {
    let texts =
        ["+4915112345", "=1+1", " @x", "-a", "=\"1\"", "dir, C:\\", "say \\\"hi\\\"", " \"x\"", "null", "Total"];
    let numbers =
        joinlens_core::Column::from_values(joinlens_core::DataType::Double, texts.map(|_| Value::Double(1.234)));
    let codes = joinlens_core::Column::strings(texts.map(|_| "7"));
    let table =
        joinlens_core::Table::new([("k", joinlens_core::Column::strings(texts)), ("n", numbers), ("code", codes)]);
    let mut writer = CsvWriter::default();
    let lines = writer.write(&table.unwrap());
    let file = read(&(writer.finish().head + &lines));
    assert_eq!(file.types[2].to_string(), "string");
    assert_eq!(file.texts.columns()[0].iter().collect::<Vec<_>>(), texts.map(Value::String));
    assert_eq!(file.types[1].to_string(), "double");
}

fn any_text(rng: &mut Rng) -> String {
    let cells = [
        "",
        "1",
        "2",
        "3",
        "2024",
        "1.234",
        "1,5",
        "$4",
        "(4)",
        "tea",
        "id",
        "K101",
        "Total",
        "NULL",
        "\\N",
        " x",
        "\"a b\"",
        " \"a,b\"",
        "\"a\\\"\"",
        "\"open",
        "shut\"",
        "=\"01\"",
        "20-01-15",
        "Source: x",
        "(3 rows)",
        "# c",
        "--",
        "é",
    ];
    let delimiter = [",", ";", "\t", "|", " "][rng.u32(..5) as usize];
    let width = rng.u32(1..4);
    let mut text = String::new();
    for _ in 0..rng.u32(1..8) {
        let own_width = if rng.u32(..5) == 0 { rng.u32(..5) } else { width };
        let row: Vec<&str> = (0..own_width).map(|_| cells[rng.u32(..cells.len() as u32) as usize]).collect();
        text += &(row.join(delimiter) + ["\n", "\r\n"][rng.u32(..2) as usize]);
    }
    text
}

#[test]
fn any_layout_is_read_again_by_its_reported_options_and_loses_no_row_unsaid() {
    let mut rng = Rng::with_seed(4);
    let mut files = 0;
    for _ in 0..2000 {
        let text = any_text(&mut rng);
        let Ok(file) = try_read(&text, ImportOptions { skip_ragged: rng.bool(), ..Default::default() }) else {
            continue;
        };
        assert_eq!(shown(&read_with(&text, file.report.options.clone())), shown(&file), "{text:?}");
        let has_quoted_breaks = text.contains("\"open") || text.contains("\\\"");
        let lines = text.lines().filter(|line| line.contains(char::is_alphanumeric)).count();
        assert!(has_quoted_breaks || file.texts.rows() + 1 >= lines || !said(&file).is_empty(), "{text:?}");
        files += 1;
    }
    assert!(files > 800, "{files}");
}

#[test]
fn the_size_of_the_chunks_changes_nothing() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..12 {
        let rows = "7\tsome tea\n".repeat(3500);
        let text = format!("id\tname\n{rows}{rows}{}{rows}{}", any_text(&mut rng), any_text(&mut rng));
        let outcome = |size: usize| {
            let mut reader = CsvReader::new(0, ImportOptions { skip_ragged: true, ..Default::default() }, None)?;
            text.as_bytes().chunks(size).try_for_each(|chunk| reader.push(chunk))?;
            reader.finish().map(|file| (file.texts.rows(), file.report))
        };
        assert_eq!(outcome(rng.u32(1..20_000) as usize), outcome(usize::MAX));
    }
}

#[test]
fn lists_of_ids_and_bars_with_no_rule_are_read_as_typed() {
    let lists = read("user,product_ids\n1,\"101,102\"\n2,\"103,104,105\"\n");
    assert_eq!(lists.texts.columns()[1].get(0), Value::String("101,102"));
    let bars = read("| id | name |\n| 1 | tea |\n| 2 | jam |\n");
    assert_eq!(bars.texts.columns()[1].get(0), Value::String("tea"));
    assert_eq!(read("co,amt\nA,10\nB,20\nGrand Total,30\nAverage,15\n").texts.rows(), 3);
    assert!(read("2001,2002,Ann\n2003,2010,Bob\n").report.offers[0].message.contains("is read as the header"));
}

#[test]
fn a_download_keeps_what_a_guess_would_change() {
    let keys = joinlens_core::Column::strings(["NULL", "\\N", "007", "Total"]);
    let table = joinlens_core::Table::new([("k", keys), ("10", joinlens_core::Column::bigints([1, 2, 3, 6]))]).unwrap();
    let mut writer = CsvWriter::default();
    let lines = writer.write(&table);
    let file = read(&(writer.finish().head + &lines));
    assert_eq!(file.texts.names(), table.names());
    assert!(file.texts.columns()[0].iter().eq(table.columns()[0].iter()));
}
