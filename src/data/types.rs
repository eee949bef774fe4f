//! Spark's data types, and single values of them.

use std::fmt;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// The type of a bare `NULL`.
    Null,
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Float,
    Double,
    /// Precision and scale.
    Decimal(u8, u8),
    String,
    Date,
    Timestamp,
    Array(Rc<DataType>),
}

impl DataType {
    /// The most digits that Spark keeps in a 64-bit unscaled value.
    pub const NARROW_DIGITS: u8 = 18;
    pub const MAX_DIGITS: u8 = 38;

    pub fn is_integral(&self) -> bool {
        matches!(self, Self::TinyInt | Self::SmallInt | Self::Int | Self::BigInt)
    }

    pub fn is_floating(&self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_integral() || self.is_floating() || matches!(self, Self::Decimal(..))
    }

    pub fn is_wide_decimal(&self) -> bool {
        matches!(self, Self::Decimal(precision, _) if *precision > Self::NARROW_DIGITS)
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "void",
            Self::Boolean => "boolean",
            Self::TinyInt => "tinyint",
            Self::SmallInt => "smallint",
            Self::Int => "int",
            Self::BigInt => "bigint",
            Self::Float => "float",
            Self::Double => "double",
            Self::String => "string",
            Self::Date => "date",
            Self::Timestamp => "timestamp",
            Self::Decimal(precision, scale) => return write!(f, "decimal({precision},{scale})"),
            Self::Array(element) => return write!(f, "array<{element}>"),
        })
    }
}

/// One value as it is stored; its [`DataType`] says what it means. See [`Values`](super::Values).
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Int(i64),
    Wide(i128),
    Double(f64),
    Text(Rc<str>),
    List(Rc<[Value]>),
}
