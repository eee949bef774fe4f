//! Lines and tables for a terminal. All text passes through [`Span`], so that none of it can control the terminal.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

const PROSE_WIDTH: usize = 100;
/// A longer cell does not widen its column.
const MOST_PADDING: usize = 60;

pub struct Span {
    text: String,
    style: Style,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Align {
    Left,
    Right,
}

#[derive(Default)]
pub struct Page(String);

/// Shows as an escape each character that would move the cursor, start a command or reverse the text.
pub fn span(style: Style, text: impl AsRef<str>) -> Span {
    let mut shown = String::new();
    for character in text.as_ref().chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Span { text: shown, style }
}

pub fn plain(text: impl AsRef<str>) -> Span {
    span(PLAIN, text)
}

impl Span {
    pub fn width(&self) -> usize {
        self.text.width()
    }
}

impl Page {
    pub fn finish(self) -> String {
        self.0
    }

    pub fn line(&mut self, indent: usize, spans: impl IntoIterator<Item = Span>) {
        self.pad(indent);
        spans.into_iter().for_each(|span| self.write(&span));
        self.end_line();
    }

    pub fn heading(&mut self, title: &str) {
        self.end_line();
        self.line(0, [span(BOLD.underline(), title)]);
    }

    /// Wraps `text`, and lines it up after `lead`.
    pub fn prose(&mut self, indent: usize, lead: Span, style: Style, text: &str) {
        let margin = indent + lead.width();
        self.pad(indent);
        self.write(&lead);
        let mut used = margin;
        for word in text.split_inclusive(' ').map(|word| span(style, word)) {
            if used > margin && used + word.width() > PROSE_WIDTH {
                self.end_line();
                self.pad(margin);
                used = margin;
            }
            self.write(&word);
            used += word.width();
        }
        self.end_line();
    }

    /// The headings are left out if they are all empty.
    pub fn table(&mut self, columns: &[(&str, Align)], mut rows: Vec<Vec<Span>>) {
        if columns.iter().any(|(heading, _)| !heading.is_empty()) {
            rows.insert(0, columns.iter().map(|(heading, _)| span(FAINT, heading)).collect());
        }
        let width = |column: usize| rows.iter().map(|row| row[column].width().min(MOST_PADDING)).max().unwrap_or(0);
        let widths: Vec<_> = (0..columns.len()).map(width).collect();
        for row in &rows {
            for ((cell, width), (_, align)) in row.iter().zip(&widths).zip(columns) {
                let padding = width.saturating_sub(cell.width());
                let before = if *align == Align::Right { padding } else { 0 };
                self.pad(2 + before);
                self.write(cell);
                self.pad(padding - before);
            }
            self.end_line();
        }
    }

    fn write(&mut self, Span { text, style }: &Span) {
        if !text.is_empty() {
            write!(self.0, "{style}{text}{style:#}").expect("a string takes any text");
        }
    }

    fn pad(&mut self, width: usize) {
        self.0.extend(std::iter::repeat_n(' ', width));
    }

    fn end_line(&mut self) {
        self.0.truncate(self.0.trim_end_matches(' ').len());
        self.0.push('\n');
    }
}
