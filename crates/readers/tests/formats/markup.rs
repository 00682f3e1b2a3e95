use super::*;

#[test]
fn html_gives_its_largest_table() {
    let page = br#"<html><head><meta charset="windows-1250"><style>td { color: red }</style></head><body>
        <table><tr><td>Statement</td></tr></table>
        <TABLE><tr><th>city<th>shop<th style="display: none">secret<th>amount
        <tr><td rowspan=2>LODZ</td><td> Tea &amp;<br><b>Co</b> </td><td>x</td><td>1.204,75</td></tr>
        <tr><td>&nbsp;</td><td>y</td><td>0,5</td></tr></TABLE></body></html>"#;
    let at = page.windows(4).position(|bytes| bytes == b"LODZ").unwrap();
    let page = [&page[..at], b"\xa3\xf3d\x9f", &page[at + 4..]].concat();
    let file = open(&page);
    assert_eq!(
        columns(&file),
        ["city string: Łódź | NULL", "shop string: Tea & Co | NULL", "amount double: 1204.75 | 0.5"]
    );
    assert_eq!(file.report.sheets, ["Table 1", "Table 2"]);
    assert_eq!(columns(&accept(&page, &file, "A2:A3"))[0], "city string: Łódź | Łódź");
    assert_eq!(columns(&accept(&page, &file, "C (secret)"))[2], "secret string: x | y");
    assert_eq!(columns(&open("<table><tr><td>id</td></tr><tr><td>007</td></tr></table>")), ["id string: 007"]);
}

#[test]
fn spreadsheet_ml_is_a_workbook() {
    let book = r#"<?xml version="1.0" encoding="windows-1252"?>
        <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
        <Styles><Style ss:ID="zip"><NumberFormat ss:Format="00000"/></Style></Styles>
        <Worksheet ss:Name="Shops"><Table><Column ss:Index="4" ss:Hidden="1"/>
        <Row><Cell><Data ss:Type="String">zip</Data></Cell><Cell><Data ss:Type="String">Käse &amp; Co</Data></Cell>
          <Cell><Data ss:Type="String">day</Data></Cell><Cell><Data ss:Type="String">secret</Data></Cell></Row>
        <Row><Cell ss:StyleID="zip" ss:MergeDown="1"><Data ss:Type="Number">501</Data></Cell>
          <Cell><Data ss:Type="String">1.10</Data><Comment><Data>A comment</Data></Comment></Cell><Cell ss:Formula="=NOW()"/></Row>
        <Row><Cell ss:Index="3"><Data ss:Type="DateTime">2025-03-25T00:00:00.000</Data></Cell></Row>
        </Table></Worksheet><Worksheet ss:Name="Empty"><Table/></Worksheet></Workbook>"#;
    let file = open(book);
    assert_eq!(
        columns(&file),
        ["zip string: 00501 | NULL", "Käse & Co string: 1.10 | NULL", "day date: NULL | 2025-03-25"]
    );
    assert_eq!(file.report.sheets, ["Shops"]);
    assert!(file.report.notes[0].contains("no value are NULL: C2."));
    assert_eq!(columns(&accept(book, &file, "A2:A3"))[0], "zip string: 00501 | 00501");
    assert_refused(&book[..book.len() - 80], Code::FileDamaged, "truncated");
}

#[test]
fn other_markup_is_named() {
    assert_refused("<!DOCTYPE html>\n<html><body>Sign in</body></html>", Code::Unsupported, "web page with no table");
    assert_refused("<html><table><tr><td>id<tr><td>1", Code::FileDamaged, "truncated");
    assert_refused("<?xml version=\"1.0\"?>\n<rows><row id=\"1\"/></rows>", Code::Unsupported, "XML document");
    assert_refused("<rows>\n  <row><id>1</id></row>\n</rows>", Code::Unsupported, "XML document");
}
