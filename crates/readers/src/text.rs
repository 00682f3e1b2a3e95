//! Text in any encoding, decoded a chunk at a time.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use joinlens_core::{Code, Error, Result};
use joinlens_files::{Choice, Conversion, ImportOptions, MAX_BYTES, Offer};

use crate::file::{CHUNK_BYTES, File, Reader};

/// The detector is slow, so it gets only this much, of the lines that are not ASCII.
const SAMPLED_BYTES: usize = 32 << 10;
/// How far past the first such line others are looked for.
const SEARCHED_BYTES: usize = 4 << 20;

pub(crate) struct Text {
    file: File,
    pub encoding: &'static Encoding,
    /// In bytes, once unpacked.
    pub size: u64,
    /// Another encoding that the file may well be in.
    offer: Option<Offer>,
}

impl Text {
    pub fn open(file: File, options: &ImportOptions) -> Result<Self> {
        let size = measure(&file)?;
        let named = options.encoding.as_deref().map(encoding_named).transpose()?;
        let marked = Encoding::for_bom(&file.head()?).map(|(encoding, _)| encoding);
        let (encoding, offer) = match marked.or(named) {
            Some(encoding) => (encoding, None),
            None if options.is_first_edition() => (first_edition_guess(&file)?, None),
            None => guess(&sample(&file)?, options.region.as_deref()),
        };
        Ok(Self { file, encoding, size, offer })
    }

    /// In the legacy encoding that HTML or XML declares at its start, if it does. Many that are UTF-8 declare another.
    pub fn declared_in(self, start: &str, options: &ImportOptions) -> Self {
        let declared = ["encoding=", "charset="].into_iter().find_map(|key| {
            let label =
                start.split_once(key)?.1.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ' ', ';']).next()?;
            Encoding::for_label_no_replacement(label.as_bytes())
        });
        let is_legacy = |encoding: &'static Encoding| encoding.output_encoding() != UTF_8;
        match declared {
            Some(encoding) if options.encoding.is_none() && is_legacy(encoding) && is_legacy(self.encoding) => {
                Self { encoding, offer: None, ..self }
            }
            _ => self,
        }
    }

    pub fn conversion(&self) -> Conversion {
        Conversion {
            encoding: Some(self.encoding.name().to_owned()),
            offers: Vec::from_iter(self.offer.clone()),
            ..Conversion::default()
        }
    }

    pub fn chunks(&self) -> Chunks {
        Chunks { reader: self.file.reader(), decoder: Some(self.encoding.new_decoder_with_bom_removal()), line: 1 }
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { size: text.len() as u64, file: text.into_bytes().into(), encoding: UTF_8, offer: None }
    }
}

/// A packed file is unpacked once for this, which finds damage and excess before any table is built.
fn measure(file: &File) -> Result<u64> {
    let size = match file.size() {
        Some(size) => size,
        None => {
            let mut reader = file.reader();
            while reader.bytes_read <= MAX_BYTES && !reader.chunk()?.is_empty() {}
            reader.bytes_read
        }
    };
    if size > MAX_BYTES {
        let message = format!("The file holds more than {} MiB, which is the limit.", MAX_BYTES >> 20);
        return Err(Error::new(Code::LimitExceeded, message));
    }
    Ok(size)
}

fn encoding_named(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| Error::new(Code::InvalidArgument, format!("“{label}” is not an encoding.")))
}

/// The bytes from a little before the first that is not ASCII: at least `wanted`, unless the file ends.
fn from_first_accent(file: &File, wanted: usize) -> Result<Vec<u8>> {
    const CONTEXT: usize = 64;
    let mut reader = file.reader();
    let mut bytes = Vec::new();
    while bytes.len() < wanted {
        let chunk = reader.chunk()?;
        if chunk.is_empty() {
            break;
        }
        bytes.extend(chunk);
        bytes.drain(..Encoding::ascii_valid_up_to(&bytes).saturating_sub(CONTEXT));
    }
    Ok(bytes)
}

fn sample(file: &File) -> Result<Vec<u8>> {
    let bytes = from_first_accent(file, SEARCHED_BYTES)?;
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_ascii());
    Ok(lines.flatten().copied().take(SAMPLED_BYTES).collect())
}

fn detector(sample: &[u8]) -> EncodingDetector {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector
}

fn first_edition_guess(file: &File) -> Result<&'static Encoding> {
    let bytes = from_first_accent(file, CHUNK_BYTES)?;
    Ok(detector(&bytes[..bytes.len().min(CHUNK_BYTES)]).guess(None, Utf8Detection::Deny))
}

/// The likeliest encoding in the user's region, and an offer of the likeliest anywhere if that reads otherwise.
fn guess(sample: &[u8], region: Option<&str>) -> (&'static Encoding, Option<Offer>) {
    let mut lines = sample.split_inclusive(|byte| matches!(byte, b'\r' | b'\n'));
    // As in `CsvReader`, the first accent decides, so that UTF-8 with a bad byte further down is reported.
    let first_line = lines.clone().next().unwrap_or_default();
    if detector(first_line).guess(None, Utf8Detection::Allow) == UTF_8 {
        return (UTF_8, None);
    }
    let detector = detector(sample);
    let local = detector.guess(Some(top_level_domain(region).as_bytes()), Utf8Detection::Deny);
    let anywhere = detector.guess(None, Utf8Detection::Deny);
    let read = |encoding: &'static Encoding, bytes| encoding.decode_without_bom_handling(bytes).0;
    let differs = |bytes| read(local, bytes) != read(anywhere, bytes);
    let example = lines
        .find(|line| differs(line))
        .and_then(|line| line.split(|byte| b",;\t\r\n\"".contains(byte)).find(|cell| differs(cell)));
    let offer = example.map(|cell| Offer {
        message: format!(
            "The file does not say its encoding. It is read as {}, which gives “{:.40}”; {} would give “{:.40}”.",
            local.name(),
            read(local, cell),
            anywhere.name(),
            read(anywhere, cell),
        ),
        choices: vec![Choice {
            label: format!("Read as {}", anywhere.name()),
            options: ImportOptions { encoding: Some(anywhere.name().to_owned()), ..ImportOptions::default() },
        }],
    });
    (local, offer)
}

/// The detector's hint. With none it reads a lone `£` as Polish, so an unknown region counts as a Western one.
fn top_level_domain(region: Option<&str>) -> String {
    match region {
        Some(country) if country.len() == 2 && country.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            country.to_ascii_lowercase()
        }
        _ => "us".to_owned(),
    }
}

pub(crate) struct Chunks {
    reader: Reader,
    /// `None` once the text has ended.
    decoder: Option<Decoder>,
    line: u32,
}

impl Chunks {
    fn decode(&mut self, mut decoder: Decoder) -> Result<String> {
        let bytes = self.reader.chunk()?;
        let is_last = bytes.len() < CHUNK_BYTES;
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or_default());
        let (result, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, is_last);
        self.line += count_lines(&text);
        if result != DecoderResult::InputEmpty {
            let message =
                format!("Line {} is not valid {}. The file may be cut short.", self.line, decoder.encoding().name());
            return Err(Error::new(Code::MalformedCsvRecord, message).at(self.line, 1));
        }
        self.decoder = (!is_last).then_some(decoder);
        Ok(text)
    }
}

impl Iterator for Chunks {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        let decoder = self.decoder.take()?;
        Some(self.decode(decoder))
    }
}

pub(crate) fn count_lines(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}
