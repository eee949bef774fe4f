//! The ways in which a column of an uploaded file may be written.

use super::dates::{self, Order};
use super::numbers::{self, Mark};
use crate::data::DataType;
use crate::data::csv::builder::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    PlainInteger,
    Integer(Mark),
    Double(Mark),
    Boolean,
    Date(Order),
    Timestamp(Order),
    Text,
}

impl Format {
    /// All but text, the narrowest first.
    pub const TYPED: [Self; 12] = [
        Self::PlainInteger,
        Self::Integer(Mark::Point),
        Self::Integer(Mark::Comma),
        Self::Double(Mark::Point),
        Self::Double(Mark::Comma),
        Self::Boolean,
        Self::Date(Order::Evident),
        Self::Date(Order::DayFirst),
        Self::Date(Order::MonthFirst),
        Self::Timestamp(Order::Evident),
        Self::Timestamp(Order::DayFirst),
        Self::Timestamp(Order::MonthFirst),
    ];

    #[inline]
    pub fn parse(self, text: &str) -> Option<Cell<'_>> {
        match self {
            Self::PlainInteger => numbers::plain_integer(text).map(Cell::Int),
            Self::Integer(mark) => numbers::integer(text, mark).map(Cell::Int),
            Self::Double(mark) => numbers::double(text, mark).map(Cell::Double),
            Self::Boolean => {
                ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word)).map(|on| Cell::Int(on as i64))
            }
            Self::Date(order) => dates::date(text, order).map(Cell::Int),
            Self::Timestamp(order) => dates::timestamp(text, order).map(Cell::Int),
            Self::Text => Some(Cell::Text(text)),
        }
    }

    /// Whether `other` reads whatever this reads, and as the same value.
    pub fn implies(self, other: Self) -> bool {
        match (self, other) {
            (Self::PlainInteger, Self::Integer(_) | Self::Double(_)) => true,
            (Self::Integer(mark), Self::Double(wider)) => mark == wider,
            (Self::Date(order), Self::Date(wider) | Self::Timestamp(wider))
            | (Self::Timestamp(order), Self::Timestamp(wider)) => order == wider || order == Order::Evident,
            _ => self == other,
        }
    }

    pub fn mark(self) -> Option<Mark> {
        match self {
            Self::Integer(mark) | Self::Double(mark) => Some(mark),
            _ => None,
        }
    }

    pub fn order(self) -> Option<Order> {
        match self {
            Self::Date(order) | Self::Timestamp(order) => Some(order).filter(|&order| order != Order::Evident),
            _ => None,
        }
    }

    pub fn data_type(self) -> DataType {
        match self {
            Self::PlainInteger | Self::Integer(_) => DataType::BigInt,
            Self::Double(_) => DataType::Double,
            Self::Boolean => DataType::Boolean,
            Self::Date(_) => DataType::Date,
            Self::Timestamp(_) => DataType::Timestamp,
            Self::Text => DataType::String,
        }
    }
}

/// What databases write for NULL. These are NULL in any column.
#[inline]
pub fn is_null_word(text: &str) -> bool {
    matches!(text, "\\N" | "NULL" | "null")
}

/// What people write for a missing number or date. Among text these are text: `NA` is Namibia.
pub fn is_missing_word(text: &str) -> bool {
    [
        "NA", "N/A", "#N/A", "<NA>", "NaN", "NaT", "None", "null", "(null)", "-", "\u{2013}", "\u{2014}", "?",
        "#DIV/0!", "#NUM!", "#REF!", "#VALUE!",
    ]
    .iter()
    .any(|word| word.eq_ignore_ascii_case(text))
}
