//! Files that are no table are named, and tables that only start like them are read.

use super::*;

#[test]
fn text_that_is_no_table_is_named() {
    for (text, name) in [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS pointer"),
        ("== Physical Plan ==\nAdaptiveSparkPlan isFinalPlan=false\n+- Project [id#0]\n", "plan"),
        (">>> df.explain(True)\n== Parsed Logical Plan ==\nJoin Inner\n", "plan"),
        ("*(2) BroadcastHashJoin [id#0], [id#1], Inner\n:- LocalTableScan [id#0]\n", "plan"),
        ("Hash Join  (cost=1.09..2.21 rows=4 width=8)\n  Hash Cond: (a.id = b.id)\n", "plan"),
        ("{\"Event\":\"SparkListenerLogStart\",\"Spark Version\":\"4.0.0\"}\n", "Spark event log"),
        ("25/03/01 10:20:30 INFO SparkContext: Running Spark\n25/03/01 10:20:31 WARN Utils: x\n", "a log"),
        ("2025-03-01 10:20:30,123 - app - ERROR - failed\n", "a log"),
        ("[2025-03-01T10:20:30.123+0000] {task.py:12} INFO - Starting\n", "a log"),
        ("Traceback (most recent call last):\n  File \"job.py\", line 1\n", "a log"),
        ("%PDF-1.4\n1 0 obj\n", "PDF"),
        ("{\\rtf1\\ansi text}", "RTF"),
        ("MIME-Version: 1.0\nContent-Type: multipart/related\n", "MHTML"),
    ] {
        assert_refused(text, Code::Unsupported, name);
    }
}

#[test]
fn a_binary_file_is_named() {
    for (start, name) in [
        (&b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"[..], "PDF"),
        (b"Obj\x01\x04\x14avro.codec\0", "Avro"),
        (b"PARE\0\0", "encrypted Parquet"),
        (b"ORC\x11\0\0", "ORC"),
        (b"ARROW1\0\0", "Arrow"),
        (b"SQLite format 3\0", "SQLite"),
        (b"BZh91AY&SY\xc1\x02\x80\xe2\x11", "bzip2"),
        (b"\xfd7zXZ\0", "xz"),
        (b"7z\xbc\xaf\x27\x1c\0", "7z"),
        (&[&b"t.csv"[..], &[0; 252], b"ustar"].concat(), "tar"),
        (b"k\0,\0v\0", "UTF-16 with no byte order mark"),
    ] {
        assert_refused(start, Code::Unsupported, name);
    }
}

#[test]
fn a_table_may_start_like_another_format() {
    for first in [
        "[id]",
        "{id}",
        "<id>",
        "[1]",
        "{}",
        "[\"a\"]",
        "{\"a\":1}",
        "<table>",
        "<b>id</b>",
        "<i><b>id</b></i>",
        "ORC",
        "PARENT",
        "[id",
    ] {
        for name in [&b"tea"[..], b"th\xe9"] {
            let file = open_with([first.as_bytes(), b",name\n1,", name, b"\n"].concat(), r#"{"header": true}"#);
            assert_eq!(file.texts.names(), [first, "name"]);
        }
    }
    for text in ["[id]\n1\n", "<none>\n1\n", "{7B1A}\n1\n", "2025-03-01 10:20:30,INFO,up\n", "10:20:30, INFO, up\n"] {
        open(text);
    }
}

#[test]
fn a_delimiter_or_the_first_edition_reads_any_text() {
    for options in [r#"{"delimiter": "\t"}"#, r#"{"edition": 1}"#] {
        assert_eq!(open_with("{\"a\":1}\n{\"a\":2}\n", options).types.len(), 1);
    }
}
