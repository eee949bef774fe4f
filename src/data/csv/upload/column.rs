//! One column of an uploaded file while it is read in one format, and what there is to say about it afterwards.

use super::format::{Format, is_null_word};
use super::layout::unpadded;
use super::numbers::Mark;
use super::survey::{Choice, Survey};
use crate::data::Column;
use crate::data::csv::builder::{Cell, ColumnBuilder};
use crate::data::csv::source::{Note, Tally};
use crate::excerpt::excerpt;

pub struct ColumnReader {
    pub format: Format,
    builder: ColumnBuilder,
    is_padded: bool,
    pub has_values: bool,
    /// Words that were read as NULL.
    null_words: Tally,
    first_null_word: String,
    /// Texts that were kept with blanks at an end.
    untrimmed: Tally,
}

impl ColumnReader {
    pub fn new(format: Format, expected_rows: usize, is_padded: bool) -> Self {
        Self {
            format,
            builder: ColumnBuilder::new(format.data_type(), expected_rows),
            is_padded,
            has_values: false,
            null_words: Tally::default(),
            first_null_word: String::new(),
            untrimmed: Tally::default(),
        }
    }

    /// A value that the format cannot read becomes NULL. Unless it is a word for NULL, it also changes the survey's
    /// outcome, and the column is then read again.
    #[inline]
    pub fn push(&mut self, field: &str, offset: usize, survey: &mut Survey) {
        let may_have_blanks = |end: Option<&u8>| end.is_some_and(|byte| !byte.is_ascii_graphic());
        let bytes = field.as_bytes();
        let text =
            if may_have_blanks(bytes.first()) || may_have_blanks(bytes.last()) { unpadded(field) } else { field };
        if text.is_empty() && (field.is_empty() || self.is_padded || self.format != Format::Text) {
            return self.builder.push(Cell::Null);
        }
        self.has_values = true;
        let cell = match survey.read(text, offset, self.format) {
            Some(Cell::Text(_)) if is_null_word(text) => self.null_word(text, offset),
            Some(Cell::Text(_)) if text.len() < field.len() && !self.is_padded => {
                self.untrimmed.add(offset);
                Cell::Text(field)
            }
            Some(cell) => cell,
            None => self.null_word(text, offset),
        };
        self.builder.push(cell);
    }

    fn null_word(&mut self, text: &str, offset: usize) -> Cell<'static> {
        if self.null_words.count == 0 {
            self.first_null_word = excerpt(text);
        }
        self.null_words.add(offset);
        Cell::Null
    }

    pub fn notes(&self, name: &str, survey: &Survey, choice: Choice) -> impl Iterator<Item = Note> {
        let (name, value) = (excerpt(name), &survey.decider);
        let on_decider = |text| Note { offset: survey.decider_offset, text };
        let notes = [
            choice.is_ambiguous.then(|| on_decider(ambiguity(&name, value, choice.format))),
            survey
                .turned_to_text()
                .then(|| on_decider(format!("Column `{name}` is read as text because of `{value}`."))),
            self.null_words.note("value", |count| {
                format!("`{}` is read as NULL in column `{name}` ({count} in all).", self.first_null_word)
            }),
            self.untrimmed.note("value", |count| {
                format!(
                    "Column `{name}` keeps the blanks around {count}, so keys may not match. `trim()` removes them."
                )
            }),
        ];
        notes.into_iter().flatten()
    }

    pub fn finish(self) -> Column {
        self.builder.finish()
    }
}

fn ambiguity(name: &str, value: &str, format: Format) -> String {
    let reading = match format {
        Format::Text => {
            return format!(
                "`{value}` in column `{name}` may have its day or its month first, and no date in the file tells which. \
                 The column stays text: save its dates as 2026-07-20, or convert them with `to_date`."
            );
        }
        Format::Double(Mark::Comma) => "the comma as a decimal mark",
        Format::Double(Mark::Point) => "the point as a decimal mark",
        Format::Integer(Mark::Comma) => "the point as a thousands separator",
        _ => "the comma as a thousands separator",
    };
    format!(
        "`{value}` in column `{name}` can be read in two ways, and is read with {reading}. If that is wrong, save the \
         file with commas between fields, decimal points and no thousands separators."
    )
}
