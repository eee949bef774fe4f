//! The records of an uploaded file, each with its place and a check of its quotes.

use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};
use memchr::{memchr, memchr2};

use crate::data::csv::limits::MAX_ROW_BYTES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    pub separator: u8,
    /// Whether a quote inside quotes is `\"`, as Spark writes it, and not `""`.
    pub backslash: bool,
}

pub struct Records<'a> {
    text: &'a str,
    base: usize,
    dialect: Dialect,
    reader: Reader<Take<&'a [u8]>>,
    has_quotes: bool,
    pub fields: StringRecord,
    /// The offset of the record's first byte.
    pub offset: usize,
    /// The record as it stands in the file.
    pub raw: &'a str,
    /// The line breaks between the record before and this one.
    pub gap: &'a str,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, base: usize, dialect: Dialect) -> Self {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(dialect.separator)
            .escape(dialect.backslash.then_some(b'\\'))
            .from_reader(text.as_bytes()[base..].take(0));
        let has_quotes = memchr(b'"', text.as_bytes()).is_some();
        Self { text, base, dialect, reader, has_quotes, fields: StringRecord::new(), offset: base, raw: "", gap: "" }
    }

    /// Moves to the next record, if there is one. Empty lines are not records.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let is_break = |byte: &&u8| matches!(byte, b'\n' | b'\r');
        let (bytes, last_end) = (self.text.as_bytes(), self.offset + self.raw.len());
        let start = last_end + bytes[last_end..].iter().take_while(is_break).count();
        // A runaway row ends well past the limit, where it is refused, and not at the end of the file.
        self.reader.get_mut().set_limit((start - last_end + 2 * MAX_ROW_BYTES) as u64);
        // Valid text in memory fails to read only where that end splits a character.
        if !self.reader.read_record(&mut self.fields).unwrap_or(true) {
            return false;
        }
        let end = self.text.floor_char_boundary(self.base + self.reader.position().byte() as usize).max(start);
        let row = &self.text[start..end];
        let breaks = row.as_bytes().iter().rev().take_while(is_break).count();
        self.raw = if row.len() > MAX_ROW_BYTES { row } else { &row[..row.len() - breaks] };
        (self.gap, self.offset) = (&self.text[last_end..start], start);
        true
    }

    /// Whether a quoted field is left open or has text after its closing quote. The reader would guess at either.
    #[inline]
    pub fn has_broken_quotes(&self) -> bool {
        self.has_quotes && !self.quotes_are_whole()
    }

    fn quotes_are_whole(&self) -> bool {
        let Dialect { separator, backslash } = self.dialect;
        let mut rest = self.raw.as_bytes();
        loop {
            if let [b'"', inside @ ..] = rest {
                rest = inside;
                loop {
                    let Some(at) = memchr2(b'"', if backslash { b'\\' } else { b'"' }, rest) else { return false };
                    match &rest[at..] {
                        [b'"', b'"', after @ ..] | [b'\\', _, after @ ..] => rest = after,
                        [b'"'] => return true,
                        [b'"', next, ..] if *next == separator => break rest = &rest[at..],
                        _ => return false,
                    }
                }
            }
            match rest.iter().position(|&byte| byte == separator) {
                Some(at) => rest = &rest[at + 1..],
                None => return true,
            }
        }
    }
}
