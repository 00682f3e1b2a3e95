//! Parts that come as text, as one table.

use joinlens_core::{Code, Error, Result};

use super::{Part, Source, mixed_formats};
use crate::{CsvReader, ImportOptions, Imported};

pub fn import(
    source: &mut dyn Source,
    first: Part,
    paths: &[String],
    options: &ImportOptions,
    progress: &dyn Fn(f64),
) -> Result<Imported> {
    if paths != [""] {
        return Err(Error::new(Code::Unsupported, "Only Parquet files are read as a folder."));
    }
    let Part::Text { size, conversion } = first else { return Err(mixed_formats(&paths[0], &paths[0])) };
    let mut reader = CsvReader::new(size, options.clone(), Some(conversion))?;
    let mut read = 0;
    while let Some(chunk) = source.text()? {
        reader.push(&chunk)?;
        read += chunk.len();
        progress((read as f64 / size.max(1) as f64).min(1.0));
    }
    reader.finish()
}
