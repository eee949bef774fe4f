//! A dropped file or `--table`: read as its author meant it, however it was saved.
//!
//! The first rows give the layout and a guess at each column's format. One pass then reads the columns in those
//! formats while checking every value, and a second reads again any column whose guess proved wrong.

mod column;
mod dates;
mod format;
mod layout;
mod numbers;
mod records;
mod rows;
mod survey;

use self::column::ColumnReader;
use self::layout::{Layout, unpadded};
use self::rows::DataRows;
use self::survey::{Survey, choose};
use super::CsvTable;
use super::source::{MALFORMED, Source, decode_text, malformed};
use crate::{Place, Result};

const GUESS_ROWS: usize = 1000;

/// `name` is the file's, for messages. The table's bytes and offsets are those of the unpacked text in UTF-8.
pub fn read_upload(name: &str, bytes: &[u8]) -> Result<CsvTable> {
    let unpacked = Source { name, bytes }.unpacked()?;
    let text = decode_text(name, &unpacked)?;
    let source = Source { name, bytes: text.as_bytes() };
    if let Some(offset) = memchr::memchr(0, source.bytes) {
        let message = "This line holds a NUL byte, so the file is not CSV text. Save it as \"CSV UTF-8\".";
        return Err(malformed(message).at(source.place_at(offset)));
    }
    read_text(source, &text, false).or_else(|error| {
        if !text.contains("\\\"") || error.class != MALFORMED {
            return Err(error);
        }
        // Spark itself writes a quote as `\"`. If that reading fails too, the one that got further is the likelier.
        let line = |place: &Option<Place>| if let Some(Place::File { line, .. }) = place { *line } else { None };
        read_text(source, &text, true)
            .map_err(|other| if line(&other.place) > line(&error.place) { other } else { error })
    })
}

fn read_text(source: Source, text: &str, backslash: bool) -> Result<CsvTable> {
    let layout = Layout::detect(source, text, backslash)?;
    let rows = || DataRows::new(source, text, &layout);
    let choices = |surveys: &[Survey]| choose(surveys, layout.dialect.separator);
    let mut to_count = rows()?;
    let expected_rows = source.expected_rows(layout.width, || Ok(to_count.next()?.is_some()))?;
    let reader = |format| ColumnReader::new(format, expected_rows, layout.is_padded);

    let guesses = choices(&survey_first_rows(rows()?, layout.width)?);
    let mut surveys = vec![Survey::default(); layout.width];
    let mut readers: Vec<_> = guesses.iter().map(|guess| reader(guess.format)).collect();
    let (mut first_pass, mut row_offsets) = (rows()?, Vec::with_capacity(expected_rows));
    while let Some((offset, fields)) = first_pass.next()? {
        let mut fields = fields.iter();
        for (reader, survey) in readers.iter_mut().zip(&mut surveys) {
            reader.push(fields.next().unwrap_or(""), offset, survey);
        }
        row_offsets.push(offset as u32);
    }

    let choices = choices(&surveys);
    let wrong: Vec<_> = (0..layout.width).filter(|&index| choices[index].format != readers[index].format).collect();
    if !wrong.is_empty() {
        wrong.iter().for_each(|&index| readers[index] = reader(choices[index].format));
        let (mut second_pass, mut surveys) = (rows()?, surveys.clone());
        while let Some((offset, fields)) = second_pass.next()? {
            for &index in &wrong {
                readers[index].push(fields.get(index).unwrap_or(""), offset, &mut surveys[index]);
            }
        }
    }

    let (all_names, name_notes) = layout.column_names();
    let mut notes: Vec<_> = layout.notes.iter().cloned().chain(first_pass.notes()).chain(name_notes).collect();
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (index, (name, reader)) in all_names.into_iter().zip(readers).enumerate() {
        // Spreadsheets save their empty margins as columns with neither a name nor a value.
        if reader.has_values || layout.header.as_ref().is_none_or(|header| !header[index].is_empty()) {
            notes.extend(reader.notes(&name, &surveys[index], choices[index]));
            names.push(name);
            columns.push(reader.finish());
        }
    }
    let (file_bytes, notes) = (text.len() as u64, source.render(&notes));
    Ok(CsvTable { names, columns, row_offsets, file_bytes, splittable: true, notes })
}

fn survey_first_rows(mut rows: DataRows, width: usize) -> Result<Vec<Survey>> {
    let mut surveys = vec![Survey::default(); width];
    for _ in 0..GUESS_ROWS {
        let Some((offset, fields)) = rows.next()? else { break };
        surveys.iter_mut().zip(fields).for_each(|(survey, field)| survey.add(unpadded(field), offset));
    }
    Ok(surveys)
}
