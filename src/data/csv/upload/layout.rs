//! Works out from a file's first rows how it is laid out: its separator, any title, and its header.

use std::collections::BTreeSet;

use super::format::Format;
use super::numbers::{self, Mark};
use super::records::{Dialect, Records};
use super::survey::Survey;
use crate::Result;
use crate::data::csv::limits::{self, MAX_COLUMNS};
use crate::data::csv::source::{Note, Source, malformed};
use crate::excerpt::excerpt;
use crate::report::units::counted;

/// A later one wins a tie: commas also occur inside values.
const SEPARATORS: [u8; 4] = *b",|;\t";
const SAMPLE_ROWS: usize = 200;
const SAMPLE_BYTES: usize = 2 * limits::MAX_ROW_BYTES;
const MOST_TITLE_ROWS: usize = 30;

pub struct Layout {
    pub dialect: Dialect,
    /// The header as written, if there is one.
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// The offset at which the data starts.
    pub start: usize,
    /// Whether blanks around the fields belong to the layout, as in `a, b, c`, and not to the values.
    pub is_padded: bool,
    pub notes: Vec<Note>,
}

struct Row<'a> {
    offset: usize,
    raw: &'a str,
    /// Trimmed.
    cells: Vec<String>,
    is_padded: bool,
}

impl Row<'_> {
    /// The count of cells up to the last that holds something.
    fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn is_all_text(&self) -> bool {
        !self.cells.iter().any(|cell| Format::TYPED.iter().any(|format| format.parse(cell).is_some()))
    }
}

/// Without its blanks, and without the quotes that those hid from the reader.
pub fn unpadded(field: &str) -> &str {
    let trimmed = field.trim();
    let unquoted = || trimmed.strip_prefix('"')?.strip_suffix('"');
    field.starts_with(' ').then(unquoted).flatten().unwrap_or(trimmed)
}

impl Layout {
    pub fn detect(source: Source, text: &str, backslash: bool) -> Result<Self> {
        let dialect = Dialect { separator: find_separator(text, backslash), backslash };
        let rows = sample(text, dialect);
        let titles = count_titles(&rows);
        let Some((first, below)) = rows[titles..].split_first() else {
            return Err(malformed("The file is empty.").at(source.place()));
        };
        let mut notes = Vec::new();
        if titles > 0 {
            let (count, title) = (counted(titles as f64, "line"), excerpt(rows[0].raw));
            let text = format!("Skipped {count} above the table, as a title: `{title}`.");
            notes.push(Note { offset: rows[0].offset, text });
        }
        if first.raw.len() > limits::MAX_ROW_BYTES {
            return Err(limits::row_too_long().at(source.place_at(first.offset)));
        }
        let header = is_header(first, below).then(|| first.cells.clone());
        let width = header.as_ref().map_or_else(|| first.cells.len().max(usual_width(&rows).1), Vec::len);
        limits::check_columns(width).map_err(|error| error.at(source.place_at(first.offset)))?;
        if header.is_none() {
            let text = "This line looks like data, so the columns are called `_c0`, `_c1` and so on. Add a header to name them.";
            notes.push(Note { offset: first.offset, text: text.to_owned() });
        }
        Ok(Self { dialect, header, width, start: first.offset, is_padded: first.is_padded, notes })
    }

    /// Names that are not empty and differ in more than case, and a note on each that had to change for that.
    pub fn column_names(&self) -> (Vec<String>, Vec<Note>) {
        let written = |index: usize| self.header.as_ref().map_or("", |header| &header[index]);
        let tidy: Vec<_> =
            (0..self.width).map(|index| written(index).split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        let reserved: BTreeSet<_> = tidy.iter().map(|name| name.to_lowercase()).collect();
        let (mut taken, mut names, mut notes) = (BTreeSet::new(), Vec::new(), Vec::new());
        for (index, wanted) in tidy.iter().enumerate() {
            let base = if wanted.is_empty() { format!("_c{index}") } else { wanted.clone() };
            let (mut name, mut copy) = (base.clone(), 1);
            while name != *wanted && reserved.contains(&name.to_lowercase()) || !taken.insert(name.to_lowercase()) {
                copy += 1;
                name = format!("{base}_{copy}");
            }
            if copy > 1 && !wanted.is_empty() {
                let text = format!("Column {} repeats a name, so it is called `{}`.", index + 1, excerpt(&name));
                notes.push(Note { offset: self.start, text });
            }
            names.push(name);
        }
        (names, notes)
    }
}

fn sample(text: &str, dialect: Dialect) -> Vec<Row<'_>> {
    let (mut records, mut rows) = (Records::new(text, 0, dialect), Vec::new());
    let mut bytes = 0;
    while rows.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES && records.advance() {
        let fields = &records.fields;
        let row = Row {
            offset: records.offset,
            raw: records.raw,
            cells: fields.iter().take(MAX_COLUMNS + 1).map(|field| unpadded(field).to_owned()).collect(),
            is_padded: fields.len() > 1 && fields.iter().skip(1).all(|field| field.starts_with(' ')),
        };
        if row.extent() > 0 || row.raw.len() > limits::MAX_ROW_BYTES {
            bytes += row.raw.len();
            rows.push(row);
        }
    }
    rows
}

/// How many rows have the most usual count of cells, and that count.
fn usual_width(rows: &[Row]) -> (usize, usize) {
    let agreeing = |width| rows.iter().filter(|row| row.cells.len() == width).count();
    rows.iter().map(|row| (agreeing(row.cells.len()), row.cells.len())).max().unwrap_or_default()
}

/// The one that occurs in every row or, failing that, cuts the most rows into the same number of fields.
fn find_separator(text: &str, backslash: bool) -> u8 {
    let score = |separator| {
        let mut rows = sample(text, Dialect { separator, backslash });
        let is_one_number = |row: &Row| numbers::double(row.raw, Mark::Comma).is_some();
        if rows.len() > 1 && rows[0].cells.len() == 1 && rows[1..].iter().all(is_one_number) {
            return None;
        }
        let is_in_every_row = rows.iter().all(|row| row.cells.len() > 1);
        rows.retain(|row| row.cells.len() > 1);
        let agreeing = usual_width(&rows).0;
        (agreeing > 0).then_some((if is_in_every_row { rows.len() } else { agreeing }, agreeing))
    };
    let scored = SEPARATORS.into_iter().filter_map(|separator| Some((score(separator)?, separator)));
    // A single column is read with semicolons, so that it may hold decimal commas.
    scored.max_by_key(|&(score, _)| score).map_or(b';', |(_, separator)| separator)
}

/// A title is a comment or fills less of its row than the table does.
fn count_titles(rows: &[Row]) -> usize {
    let width = usual_width(rows).1.min(rows.iter().map(Row::extent).max().unwrap_or(0));
    let is_comment = |row: &Row| row.raw.starts_with("# ") && row.cells.len() != width;
    let is_full = |row: &Row| row.extent() >= width && row.filled() * 2 > width && !is_comment(row);
    let Some(first_full) = rows.iter().take(MOST_TITLE_ROWS).position(is_full) else { return 0 };
    let (above, full, next) = (&rows[..first_full], &rows[first_full], rows.get(first_full + 1));
    let may_be_header = |row: &Row| row.cells.len() >= width && row.filled() * 2 > width && !is_comment(row);
    if full.is_all_text() && next.is_some_and(|row| !row.is_all_text()) && !above.iter().any(may_be_header) {
        return first_full;
    }
    above.iter().take_while(|row| is_comment(row) || row.extent() == 1 && row.is_all_text()).count()
}

/// The first row is a header unless it looks like the rows below it.
fn is_header(first: &Row, below: &[Row]) -> bool {
    let (mut typed, mut recurs) = (Vec::new(), false);
    for (index, cell) in first.cells.iter().enumerate() {
        let values = || below.iter().filter(|row| row.cells != first.cells).filter_map(|row| row.cells.get(index));
        let mut survey = Survey::default();
        values().for_each(|value| survey.add(value, 0));
        let was_typed = !survey.formats().is_empty();
        survey.add(cell, 0);
        match (was_typed, survey.formats().is_empty()) {
            (true, true) => return true,
            (true, false) if !cell.is_empty() => typed.push(cell),
            _ => recurs |= !cell.is_empty() && values().any(|value| value == cell),
        }
    }
    let is_year = |cell: &&String| cell.parse().is_ok_and(|year: u16| (1900..2100).contains(&year));
    if typed.is_empty() {
        !recurs
    } else {
        typed.len() > 1 && typed.iter().all(is_year) && typed.is_sorted_by(|a, b| a < b)
    }
}
