//! The data rows of an uploaded file: what is left after blank rows, repeated headers and a footer, with broken rows refused.

use csv::StringRecord;

use super::layout::{Layout, unpadded};
use super::records::Records;
use crate::data::csv::limits;
use crate::data::csv::source::{Note, Source, Tally, malformed};
use crate::excerpt::excerpt;
use crate::report::units::counted;
use crate::{Error, Result};

pub struct DataRows<'a> {
    source: Source<'a>,
    layout: &'a Layout,
    records: Records<'a>,
    header: Option<&'a str>,
    /// The offset at which the last row ends.
    end: usize,
    footer: Option<Note>,
    blank_rows: Tally,
    repeated_headers: Tally,
    short_rows: Tally,
}

impl<'a> DataRows<'a> {
    pub fn new(source: Source<'a>, text: &'a str, layout: &'a Layout) -> Result<Self> {
        let mut rows = Self {
            source,
            layout,
            records: Records::new(text, layout.start, layout.dialect),
            header: None,
            end: text.trim_end_matches(|c: char| c.is_ascii_whitespace() || c == layout.dialect.separator.into()).len(),
            footer: None,
            blank_rows: Tally::default(),
            repeated_headers: Tally::default(),
            short_rows: Tally::default(),
        };
        if layout.header.is_some() && rows.records.advance() {
            rows.check_record()?;
            rows.header = Some(rows.records.raw);
        }
        Ok(rows)
    }

    /// The next row's offset and fields, of which there may be too few, or empty ones too many.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(usize, &StringRecord)>> {
        while self.records.advance() {
            self.check_record()?;
            let Records { fields, offset, raw, gap, .. } = &self.records;
            if self.layout.width == 1 {
                // Here an empty line may have been a NULL.
                let breaks = gap.matches('\n').count().max(gap.matches('\r').count());
                (1..breaks).for_each(|_| self.blank_rows.add(*offset - 1));
            } else if fields.as_slice().trim_ascii_start().is_empty() {
                self.blank_rows.add(*offset);
                continue;
            }
            if self.header == Some(raw.trim_start_matches('\u{feff}')) && self.layout.width > 1 {
                self.repeated_headers.add(*offset);
                continue;
            }
            if offset + raw.len() >= self.end && self.layout.width > 1 && is_footer(fields) {
                self.footer = Some(Note { offset: *offset, text: format!("Skipped `{}`, as a footer.", excerpt(raw)) });
                continue;
            }
            if fields.len() != self.layout.width {
                self.check_uneven_row()?;
            }
            return Ok(Some((self.records.offset, &self.records.fields)));
        }
        Ok(None)
    }

    #[inline]
    fn check_record(&self) -> Result<()> {
        if self.records.raw.len() > limits::MAX_ROW_BYTES {
            return Err(self.here(limits::row_too_long()));
        }
        if self.records.has_broken_quotes() {
            return Err(self.broken_quotes());
        }
        Ok(())
    }

    fn check_uneven_row(&mut self) -> Result<()> {
        let (fields, width) = (&self.records.fields, self.layout.width);
        if let Some(extra) = fields.iter().skip(width).map(unpadded).find(|field| !field.is_empty()) {
            return Err(self.here(malformed(format!(
                "This row has {} fields, but the table has {}: `{}` is left over. Put a value that holds `{}` in \
                 double quotes, or add the missing name to the header.",
                fields.len(),
                counted(width as f64, "column"),
                excerpt(extra),
                char::from(self.layout.dialect.separator).escape_default(),
            ))));
        }
        if fields.len() < width {
            // A short row that spans lines is two stray quotes that have swallowed the rows between them.
            if fields.as_slice().contains(['\n', '\r']) {
                return Err(self.broken_quotes());
            }
            self.short_rows.add(self.records.offset);
        }
        Ok(())
    }

    #[cold]
    fn broken_quotes(&self) -> Error {
        let message = format!(
            "A quoted field is left open, or text follows its closing quote: `{}`. Close it, and write a quote inside it as \"\".",
            excerpt(self.records.raw)
        );
        self.here(malformed(message))
    }

    #[cold]
    fn here(&self, error: Error) -> Error {
        error.at(self.source.place_at(self.records.offset))
    }

    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let skipped = |count| format!("Skipped {count}, starting here.");
        let short = |count| format!("Fields are missing in {count}, starting here. They are read as NULL.");
        [
            self.blank_rows.note("blank row", skipped),
            self.repeated_headers.note("repeated header", skipped),
            self.short_rows.note("row", short),
            self.footer.clone(),
        ]
        .into_iter()
        .flatten()
    }
}

/// A spreadsheet's totals, a database client's `(30 rows)`, or the end of a block of Markdown.
fn is_footer(fields: &StringRecord) -> bool {
    let first = fields.get(0).unwrap_or("").trim().to_lowercase();
    let is_row_count = first.starts_with('(') && first.contains(" row");
    matches!(first.trim_end_matches(':'), "total" | "totals" | "grand total")
        || fields.len() == 1 && (is_row_count || first == "```")
}
