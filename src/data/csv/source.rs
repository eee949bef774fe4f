//! A file's bytes: unpacking and decoding them, and naming places in them.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::MultiGzDecoder;
use memchr::memchr_iter;

use super::limits::{self, MAX_FILE_BYTES};
use crate::report::units::counted;
use crate::{Error, Place, Result};

pub const MALFORMED: &str = "MALFORMED_CSV_RECORD";
const MOST_NOTES: usize = 20;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// Something to say about the row at `offset`.
#[derive(Clone, Debug)]
pub struct Note {
    pub offset: usize,
    pub text: String,
}

/// How often something happened, and the offset of the row in which it first did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub count: usize,
    pub first: usize,
}

impl Tally {
    pub fn add(&mut self, offset: usize) {
        if self.count == 0 {
            self.first = offset;
        }
        self.count += 1;
    }

    /// `describe` gets the count with its noun, such as "3 rows".
    pub fn note(self, noun: &str, describe: impl FnOnce(String) -> String) -> Option<Note> {
        (self.count > 0).then(|| Note { offset: self.first, text: describe(counted(self.count as f64, noun)) })
    }
}

pub fn malformed(message: impl Into<String>) -> Error {
    Error::new(MALFORMED, message)
}

/// A text file's content, from UTF-8 or, after a byte-order mark, UTF-16. `name` is for messages.
pub fn decode_text<'a>(name: &'a str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let source = Source { name, bytes };
    match bytes {
        [0xff, 0xfe, rest @ ..] => source.utf_16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xfe, 0xff, rest @ ..] => source.utf_16(rest, u16::from_be_bytes).map(Cow::Owned),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text.trim_start_matches('\u{feff}'))),
            Err(error) => Err(source.not_text("UTF-8", error.valid_up_to())),
        },
    }
}

impl<'a> Source<'a> {
    /// Counted on demand, so that reading need not keep track of lines.
    pub fn line_at(self, offset: usize) -> u64 {
        1 + self.line_breaks(offset) as u64
    }

    fn line_breaks(self, end: usize) -> usize {
        let lone_returns = memchr_iter(b'\r', &self.bytes[..end]).filter(|at| self.bytes.get(at + 1) != Some(&b'\n'));
        memchr_iter(b'\n', &self.bytes[..end]).count() + lone_returns.count()
    }

    /// An estimate that lets each column be allocated once. If the file has more lines than it may have rows, they are
    /// counted, so that it is refused before any memory is spent on it.
    pub fn expected_rows(self, columns: usize, mut next_row: impl FnMut() -> Result<bool>) -> Result<usize> {
        let (lines, most) = (self.line_breaks(self.bytes.len()) + 1, limits::most_rows(columns));
        if lines <= most {
            return Ok(lines.min(self.bytes.len() / columns));
        }
        for rows in 0..=most {
            if !next_row()? {
                return Ok(rows);
            }
        }
        Err(limits::too_many_rows(columns).at(self.place()))
    }

    pub fn place(self) -> Place {
        Place::File { name: self.name.to_owned(), line: None }
    }

    pub fn place_at(self, offset: usize) -> Place {
        Place::File { name: self.name.to_owned(), line: Some(self.line_at(offset)) }
    }

    /// The first of `notes`, each with its file and line.
    pub fn render(self, notes: &[Note]) -> Vec<String> {
        let shown = notes.iter().take(MOST_NOTES).map(|note| format!("{}: {}", self.place_at(note.offset), note.text));
        let more = notes.len().saturating_sub(MOST_NOTES);
        shown
            .chain((more > 0).then(|| format!("{}: {} like these.", self.name, counted(more as f64, "more note"))))
            .collect()
    }

    /// The bytes, unpacked if they are gzip's.
    pub fn unpacked(self) -> Result<Cow<'a, [u8]>> {
        let check = |bytes: &[u8]| limits::check_file_bytes(bytes.len() as u64).map_err(|error| error.at(self.place()));
        check(self.bytes)?;
        if !self.bytes.starts_with(b"\x1f\x8b") {
            return Ok(Cow::Borrowed(self.bytes));
        }
        let mut unpacked = Vec::new();
        MultiGzDecoder::new(self.bytes).take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut unpacked).map_err(
            |error| {
                Error::new("FAILED_READ_FILE", format!("The gzip file is damaged or cut off: {error}."))
                    .at(self.place())
            },
        )?;
        check(&unpacked)?;
        Ok(Cow::Owned(unpacked))
    }

    fn utf_16(self, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
        let (pairs, odd_byte) = bytes.as_chunks();
        let mut text = String::with_capacity(pairs.len());
        let is_valid =
            char::decode_utf16(pairs.iter().copied().map(unit)).all(|next| next.map(|c| text.push(c)).is_ok());
        if is_valid && odd_byte.is_empty() {
            return Ok(text);
        }
        Err(Source { bytes: text.as_bytes(), ..self }.not_text("UTF-16", text.len()))
    }

    pub fn not_text(self, encoding: &str, offset: usize) -> Error {
        let message = format!(
            "This line is not {encoding} text. The file has another encoding, such as Windows-1252 or GBK, or is not \
             text at all, as with a workbook or Parquet. Save it as UTF-8 (in Excel, \"CSV UTF-8\")."
        );
        Error::new("MALFORMED_CHARACTER_CODING", message).at(self.place_at(offset))
    }
}
