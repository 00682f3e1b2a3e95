use std::sync::Arc;

use joinlens_core::{Column, DataType, ParseFailure, Result, Value, parse};

/// Whether a cell's text stands for NULL. In a `string` column no text does: `NA` is also Namibia.
pub fn is_missing(text: &str, data_type: DataType) -> bool {
    data_type != DataType::String && matches!(text.trim_ascii(), "" | "NA")
}

/// Reads a cell as Spark casts it, except that a missing value is NULL and a decimal is never rounded.
pub fn read_cell(text: &str, data_type: DataType) -> std::result::Result<Value<'_>, ParseFailure> {
    if is_missing(text, data_type) {
        return Ok(Value::Null);
    }
    let value = parse(text, data_type)?;
    match value {
        Value::Decimal { scale, .. } if fraction_digits(text) > scale.into() => Err(ParseFailure::Invalid),
        _ => Ok(value),
    }
}

/// The places after the point that a well-formed number needs.
fn fraction_digits(text: &str) -> i64 {
    let (mantissa, exponent) = text.trim_ascii().split_once(['e', 'E']).unwrap_or((text.trim_ascii(), "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = whole.bytes().chain(fraction.bytes());
    let trailing_zeros = digits.rev().position(|digit| (b'1'..=b'9').contains(&digit));
    trailing_zeros.map_or(0, |zeros| fraction.len() as i64 - zeros as i64 - exponent.parse().unwrap_or(0))
}

/// Each value as its text.
pub fn as_texts(cells: &Column) -> Column {
    let mut texts = Column::new(DataType::String);
    cells.scan(|_, cell| texts.push(cell.text().as_deref().map_or(Value::Null, Value::String)));
    texts
}

/// Reads every cell of a file's column, and fails on the first that does not fit.
pub fn read_column(name: &str, texts: Arc<Column>, data_type: DataType) -> Result<Arc<Column>> {
    if texts.data_type() == data_type {
        return Ok(texts);
    }
    let texts = texts.try_whole()?;
    if texts.data_type() != DataType::String {
        return read_column(name, Arc::new(as_texts(&texts)), data_type);
    }
    let mut column = Column::new(data_type);
    column.reserve(texts.len());
    for (row, cell) in texts.iter().enumerate() {
        column.push(match cell {
            Value::String(text) => read_cell(text, data_type).map_err(|failure| {
                let mut error = failure.error(text, data_type);
                error.message += &format!(" It is in column `{name}`, data row {}.", row + 1);
                error
            })?,
            _ => Value::Null,
        });
    }
    Ok(Arc::new(column))
}
