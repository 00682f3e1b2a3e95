"""Writes the same sheets in each workbook format. It needs openpyxl, xlsxwriter, xlwt and odfpy."""

import struct
import zipfile
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import openpyxl
import xlsxwriter
import xlwt
from odf import table as odf
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P

HERE = Path(__file__).parent


class Shown(NamedTuple):
    number: float
    format: str
    text: str


def zip_code(number):
    return Shown(number, "00000", f"{number:05}")


# The first sheet has no cells. In "Regions", A3:A5 and A6:A7 are merged, as is the title; column B and row 7 are hidden.
SHEETS = {
    "Empty": [],
    "Stock": [
        ["zip", "n", "x", "name", "day", "at", "ok"],
        ["00501", 7, 1204.75, 'Möhre, "roh"', date(2025, 3, 25), datetime(2025, 3, 1, 10, 20, 30), True],
        ["00501", -3, 0.5, "NA", date(1969, 12, 31), datetime(2024, 2, 29), False],
        ["7"],
    ],
    "Typed": [
        [None, "Typed cells\nof a sheet"],
        [],
        [None, "number", "comma", "mixed", "version", "2024", "zip", "phone", "price", "late"],
        [None, 1.234, "1,5", 1.234, "1.10", 1, zip_code(501), Shown(5551234, "###-####", "555-1234")]
        + [Shown(1200.5, "#,##0.00", "1,200.50"), timedelta(minutes=-30)],
        [None, 2.345, "2,5", "1,5", "2.20", 2, zip_code(12345), Shown(5550000, "###-####", "555-0000")]
        + [Shown(4, "#,##0.00", "4.00"), timedelta(hours=36)],
    ],
    "Regions": [
        ["Sales by region"],
        ["region", "salary", "shop", "sales"],
        ["North", 51, "a", 1],
        [None, 52, "b", 2],
        [None, 53, "c", 4],
        ["South", 54, "d", 8],
        [None, 55, "e", 16],
    ],
}
MERGED = [(0, 0, 0, 3), (2, 4, 0, 0), (5, 6, 0, 0)]  # First and last row, first and last column.
HIDDEN_COLUMN = 1
HIDDEN_ROW = 6


def cells(rows):
    return [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value is not None]


def stored(value):
    """A value as Excel stores it, and its number format."""
    match value:
        case Shown():
            return value.number, value.format
        case datetime():
            return (value - datetime(1899, 12, 30)) / timedelta(days=1), "yyyy-mm-dd hh:mm:ss"
        case date():
            return (value - date(1899, 12, 30)).days, "yyyy-mm-dd"
        case timedelta():
            return value / timedelta(days=1), "[hh]:mm:ss"
    return value, "General"


def write_xlsx():
    book = openpyxl.Workbook()
    book.properties.creator = None
    book.remove(book.active)
    for name, rows in SHEETS.items():
        sheet = book.create_sheet(name)
        for r, c, value in cells(rows):
            cell = sheet.cell(r + 1, c + 1)
            cell.value, cell.number_format = stored(value)
    for top, bottom, left, right in MERGED:
        sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    sheet.column_dimensions["B"].hidden = True
    sheet.row_dimensions[HIDDEN_ROW + 1].hidden = True
    book.save(HERE / "sheets.xlsx")


def write_xls():
    book = xlwt.Workbook()
    for name, rows in SHEETS.items():
        sheet = book.add_sheet(name)
        for r, c, value in cells(rows):
            number, code = stored(value)
            sheet.write(r, c, number, xlwt.easyxf(num_format_str=code))
    for merged in MERGED:
        sheet.merge(*merged)
    sheet.col(HIDDEN_COLUMN).hidden = True
    sheet.row(HIDDEN_ROW).hidden = True
    book.save(HERE / "sheets.xls")


def ods_cell(value):
    match value:
        case None:
            return odf.TableCell()
        case Shown():
            cell, value = odf.TableCell(valuetype="float", value=value.number), value.text
        case bool():
            cell = odf.TableCell(valuetype="boolean", booleanvalue=value)
        case int() | float():
            cell = odf.TableCell(valuetype="float", value=value)
        case date():
            cell = odf.TableCell(valuetype="date", datevalue=value.isoformat())
        case timedelta():
            hours, minutes = divmod(abs(value) // timedelta(minutes=1), 60)
            sign = "-" if value < timedelta() else ""
            cell = odf.TableCell(valuetype="time", timevalue=f"{sign}PT{hours:02}H{minutes:02}M00S")
        case _:
            cell = odf.TableCell(valuetype="string")
    for line in str(value).split("\n"):
        cell.addElement(P(text=line))
    return cell


def write_ods():
    book = OpenDocumentSpreadsheet()
    for name, rows in SHEETS.items():
        sheet = odf.Table(name=name)
        book.spreadsheet.addElement(sheet)
        is_regions = name == "Regions"
        sheet.addElement(odf.TableColumn())
        sheet.addElement(odf.TableColumn(visibility="collapse" if is_regions else "visible"))
        spans = {(top, left): (bottom - top + 1, right - left + 1) for top, bottom, left, right in MERGED}
        for r, values in enumerate(rows):
            row = odf.TableRow(visibility="collapse" if is_regions and r == HIDDEN_ROW else "visible")
            sheet.addElement(row)
            for c, value in enumerate(values or [None]):
                cell = odf.CoveredTableCell() if is_regions and value is None else ods_cell(value)
                if is_regions and (r, c) in spans:
                    cell.setAttribute("numberrowsspanned", spans[r, c][0])
                    cell.setAttribute("numbercolumnsspanned", spans[r, c][1])
                row.addElement(cell)
    book.save(HERE / "sheets.ods")

    book = OpenDocumentSpreadsheet()
    sheet = odf.Table(name="Formulas")
    book.spreadsheet.addElement(sheet)
    for pair in [(ods_cell("n"), ods_cell("twice")), (ods_cell(1), odf.TableCell(formula="of:=[.A2]*2"))]:
        row = odf.TableRow()
        sheet.addElement(row)
        for cell in pair:
            row.addElement(cell)
    book.save(HERE / "formulas.ods")


def record(kind, layout="", *values, texts=()):
    """One record of an xlsb file, which no Python library writes."""
    body = struct.pack(f"<{layout}", *values)
    body += b"".join(struct.pack("<I", len(text)) + text.encode("utf-16-le") for text in texts)
    short = lambda number: bytes([number] if number < 128 else [number & 127 | 128, number >> 7])
    return short(kind) + short(len(body)) + body


def write_xlsb():
    codes = sorted({stored(value)[1] for rows in SHEETS.values() for _, _, value in cells(rows)})
    styles = [record(0x267, "I", len(codes)), *(record(0x2C, "H", 164 + at, texts=[code]) for at, code in enumerate(codes))]
    styles += [record(0x269, "I", len(codes)), *(record(0x2F, "HH12x", 0, 164 + at) for at in range(len(codes)))]
    parts = {"xl/styles.bin": styles, "xl/workbook.bin": [record(0x83)]}
    links = ""
    for at, (name, rows) in enumerate(SHEETS.items()):
        is_regions = name == "Regions"
        sheet = [record(0x81), record(0x94, "4I", 0, len(rows), 0, 9)]
        if is_regions:
            sheet += [record(0x186), record(0x3C, "4IH", HIDDEN_COLUMN, HIDDEN_COLUMN, 2560, 0, 1), record(0x187)]
        sheet.append(record(0x91))
        for r, row in enumerate(rows):
            sheet.append(record(0, "IIHBBBI", r, 0, 300, 0, 0x10 if is_regions and r == HIDDEN_ROW else 0, 0, 0))
            for _, c, value in cells([row]):
                value, code = stored(value)
                place = (c, codes.index(code))
                match value:
                    case str():
                        sheet.append(record(6, "II", *place, texts=[value]))
                    case bool():
                        sheet.append(record(4, "II?", *place, value))
                    case _:
                        sheet.append(record(5, "IId", *place, value))
        sheet.append(record(0x92))
        if is_regions:
            sheet += [record(0xB1, "I", len(MERGED)), *(record(0xB0, "4I", *merged) for merged in MERGED), record(0xB2)]
        parts[f"xl/worksheets/sheet{at}.bin"] = [*sheet, record(0x82)]
        parts["xl/workbook.bin"].append(record(0x9C, "II", 0, at, texts=[f"rId{at}", name]))
        links += f'<Relationship Id="rId{at}" Target="worksheets/sheet{at}.bin"/>'
    parts["xl/workbook.bin"] += [record(0x90), record(0x84)]
    parts["xl/_rels/workbook.bin.rels"] = [f"<Relationships>{links}</Relationships>".encode()]
    with zipfile.ZipFile(HERE / "sheets.xlsb", "w", zipfile.ZIP_DEFLATED) as archive:
        for path, records in parts.items():
            archive.writestr(path, b"".join(records))


def write_formulas():
    book = openpyxl.Workbook()
    book.properties.creator = None
    for row in [["n", "twice", "found"], [1, "=A2*2", 5], [2, "=A3*2", "#N/A"], [4, 8, "#DIV/0!"]]:
        book.active.append(row)
    book.save(HERE / "formulas.xlsx")

    with xlsxwriter.Workbook(HERE / "zeros.xlsx") as book:
        for name, values in {"Unknown": [0, 0], "Known": [0, 2]}.items():
            sheet = book.add_worksheet(name)
            sheet.write_column("A1", ["n", 0, 1])
            sheet.write("B1", "twice")
            for row, value in enumerate(values, 2):
                sheet.write_formula(f"B{row}", f"=A{row}*2", None, value)


write_xlsx()
write_xls()
write_ods()
write_xlsb()
write_formulas()
