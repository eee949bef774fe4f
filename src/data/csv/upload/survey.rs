//! Finds a column's format: each value rules out the formats that cannot read it.

use super::format::{Format, is_missing_word, is_null_word};
use super::numbers::{self, Mark};
use crate::data::csv::builder::Cell;
use crate::excerpt::excerpt;

/// How many values tell a column of text from one of numbers with a few slips.
const ENOUGH_TO_JUDGE: usize = 100;

#[derive(Clone, Debug)]
pub struct Survey {
    /// Those that read every value so far, in the order of [`Format::TYPED`].
    formats: Vec<Format>,
    /// Whether the first of them implies the rest, so that a value which it reads rules nothing out.
    is_settled: bool,
    typed_values: usize,
    /// Values that no format reads. Once the column is text, only its first values are counted.
    stray_values: usize,
    has_plain_integers: bool,
    /// The value that ruled out the narrowest format most recently.
    pub decider: String,
    pub decider_offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub format: Format,
    /// Whether another reading fits as well, and nothing in the file tells them apart.
    pub is_ambiguous: bool,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            formats: Format::TYPED.to_vec(),
            is_settled: false,
            typed_values: 0,
            stray_values: 0,
            has_plain_integers: false,
            decider: String::new(),
            decider_offset: 0,
        }
    }
}

impl Survey {
    /// Takes account of a trimmed value, and returns it as `format` reads it.
    #[inline]
    pub fn read<'a>(&mut self, text: &'a str, offset: usize, format: Format) -> Option<Cell<'a>> {
        let cell = format.parse(text);
        match self.formats.first() {
            None if self.typed_values + self.stray_values >= ENOUGH_TO_JUDGE => {}
            Some(&first) if self.is_settled && first == format && cell.is_some() => self.typed_values += 1,
            _ => self.add(text, offset),
        }
        cell
    }

    pub fn add(&mut self, text: &str, offset: usize) {
        let Some(&first) = self.formats.first() else { return self.count_in_text(text) };
        let fits_first = first.parse(text).is_some();
        if !fits_first && (text.is_empty() || is_null_word(text) || is_missing_word(text)) {
            return;
        }
        self.formats.retain(|&format| fits_first && first.implies(format) || format.parse(text).is_some());
        if !fits_first || self.typed_values == 0 {
            (self.decider, self.decider_offset) = (excerpt(text), offset);
        }
        if let Some(first) = self.formats.first() {
            self.is_settled = self.formats.iter().all(|&other| first.implies(other));
            self.has_plain_integers |= numbers::plain_integer(text).is_some();
            self.typed_values += 1;
        } else {
            self.stray_values += 1;
        }
    }

    fn count_in_text(&mut self, text: &str) {
        if self.typed_values + self.stray_values < ENOUGH_TO_JUDGE && !text.is_empty() {
            let is_typed = Format::TYPED.iter().any(|format| format.parse(text).is_some());
            *(if is_typed { &mut self.typed_values } else { &mut self.stray_values }) += 1;
        }
    }

    /// The formats that read every value; none if there was no value.
    pub fn formats(&self) -> &[Format] {
        if self.typed_values == 0 { &[] } else { &self.formats }
    }

    /// Whether it is mostly numbers or dates, but [`Self::decider`] made it text.
    pub fn turned_to_text(&self) -> bool {
        self.formats.is_empty() && self.typed_values > self.stray_values
    }

    /// The narrowest format, and the narrowest that would give other values.
    fn readings(&self) -> (Format, Option<Format>) {
        let Some((&first, rest)) = self.formats().split_first() else { return (Format::Text, None) };
        // A whole number with a sign or spaces in it is the same number under either mark.
        let is_whole_either_way =
            [Mark::Point, Mark::Comma].iter().all(|&mark| self.formats.contains(&Format::Integer(mark)));
        (first, rest.iter().copied().find(|&other| !first.implies(other) && !is_whole_either_way))
    }
}

/// A format for each column. Where one can be read in two ways, the file's other columns decide.
pub fn choose(surveys: &[Survey], separator: u8) -> Vec<Choice> {
    let readings: Vec<_> = surveys.iter().map(Survey::readings).collect();
    let evident = || {
        let needs_its_mark = |survey: &Survey| {
            [Mark::Point, Mark::Comma].iter().any(|&mark| !survey.formats.contains(&Format::Double(mark)))
        };
        surveys
            .iter()
            .zip(&readings)
            .filter(move |(survey, (_, rival))| rival.is_none() && needs_its_mark(survey))
            .map(|(_, (format, _))| *format)
    };
    let mark = unanimous(evident().filter_map(Format::mark));
    let order = unanimous(evident().filter_map(Format::order));
    let choose_one = |(survey, &(first, rival)): (&Survey, &(Format, Option<Format>))| {
        let Some(rival) = rival else { return Choice { format: first, is_ambiguous: false } };
        let agrees =
            |format: &Format| mark.is_some() && format.mark() == mark || order.is_some() && format.order() == order;
        if let Some(format) = [first, rival].into_iter().find(agrees) {
            return Choice { format, is_ambiguous: false };
        }
        // Semicolons separate the fields where a comma is the decimal mark; elsewhere that is the point.
        match (first, rival) {
            (Format::Integer(Mark::Point), _) if separator == b';' => Choice { format: rival, is_ambiguous: true },
            (Format::Integer(Mark::Point), _) => Choice { format: first, is_ambiguous: true },
            (Format::Integer(Mark::Comma), _) if separator == b';' && survey.has_plain_integers => {
                Choice { format: first, is_ambiguous: true }
            }
            (Format::Integer(Mark::Comma), _) => Choice { format: rival, is_ambiguous: separator == b';' },
            (Format::Double(_), _) => Choice { format: first, is_ambiguous: false },
            _ => Choice { format: Format::Text, is_ambiguous: true },
        }
    };
    surveys.iter().zip(&readings).map(choose_one).collect()
}

fn unanimous<T: PartialEq>(mut votes: impl Iterator<Item = T>) -> Option<T> {
    votes.next().filter(|first| votes.all(|vote| vote == *first))
}
