//! The records of an uploaded file, each with its place and a check of its quotes.

use csv::{Reader, ReaderBuilder, StringRecord};
use memchr::{memchr, memchr2};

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
    reader: Reader<&'a [u8]>,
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
            .from_reader(&text.as_bytes()[base..]);
        let has_quotes = memchr(b'"', text.as_bytes()).is_some();
        Self { text, base, dialect, reader, has_quotes, fields: StringRecord::new(), offset: base, raw: "", gap: "" }
    }

    /// Moves to the next record, if there is one. Empty lines are not records.
    #[inline]
    pub fn advance(&mut self) -> bool {
        // Valid text in memory, read with no fixed width, leaves the reader no way to fail.
        if !self.reader.read_record(&mut self.fields).unwrap_or(false) {
            return false;
        }
        let is_break = |byte: &u8| matches!(byte, b'\n' | b'\r');
        let start = self.offset + self.raw.len();
        let read = &self.text[start..self.base + self.reader.position().byte() as usize];
        let (gap, rest) = read.split_at(read.bytes().take_while(is_break).count());
        self.raw = &rest[..rest.len() - rest.bytes().rev().take_while(is_break).count()];
        (self.gap, self.offset) = (gap, start + gap.len());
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
