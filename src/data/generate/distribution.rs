//! A column's specification as a distribution over integers, and the values that those integers mean.

use super::strata::Stratum;
use crate::data::text::parse_date;
use crate::data::{DataType, Texts, Values, Vector};
use crate::scenario::{ColumnKind, ColumnSpec};

/// Strata with the share of the rows that each gets. A stratum without values is NULL.
pub struct Distribution {
    pub strata: Vec<Stratum>,
    pub shares: Vec<f64>,
    cumulative: Vec<f64>,
    /// Where the search starts for each of as many equal slices of 0..1.
    guide: Vec<u32>,
}

pub const NULL: Stratum = Stratum { first: 0, width: 0, value: 0 };

impl ColumnKind {
    pub fn data_type(&self) -> DataType {
        match self {
            Self::Sequence { prefix: None, .. } | Self::Key { prefix: None, .. } => DataType::BigInt,
            Self::Sequence { .. } | Self::Key { .. } | Self::Listed { .. } | Self::Text { .. } => DataType::String,
            Self::Integer { .. } => DataType::Int,
            Self::Money { .. } => DataType::Decimal(10, 2),
            Self::Measure { .. } => DataType::Double,
            Self::Date { .. } => DataType::Date,
        }
    }

    /// The integers that it draws from in a table of `rows`, both ends included. Text is not drawn from integers.
    pub(super) fn range(&self, rows: u64) -> (i64, i64) {
        match self {
            Self::Sequence { start, .. } => (*start, start + rows as i64 - 1),
            Self::Key { distinct, .. } => (1, *distinct as i64),
            Self::Listed { values } => (0, values.len() as i64 - 1),
            Self::Integer { min, max } => ((*min).into(), (*max).into()),
            Self::Money { max } => (0, (i64::from(*max) * 100 - 1).max(0)),
            Self::Measure { max } => (0, (i64::from(*max) * 1000 - 1).max(0)),
            Self::Date { first, days } => {
                parse_date(first).map_or((0, 0), |first| (first, first + i64::from(*days) - 1))
            }
            Self::Text { .. } => (0, 0),
        }
    }

    pub(super) fn hot_values(&self) -> impl Iterator<Item = (i64, i64)> {
        let hot = if let Self::Key { hot, .. } = self { &hot[..] } else { &[] };
        hot.iter().map(|key| (key.value, key.value))
    }

    pub(super) fn prefix(&self) -> Option<&str> {
        if let Self::Sequence { prefix, .. } | Self::Key { prefix, .. } = self { prefix.as_deref() } else { None }
    }

    pub(super) fn render(&self, numbers: Vec<i64>, nulls: Option<Vec<bool>>) -> Vector {
        let is_null = |index: usize| nulls.as_ref().is_some_and(|nulls| nulls[index]);
        let texts = |write: &dyn Fn(&mut String, i64)| {
            let mut texts = Texts::default();
            for (index, &number) in numbers.iter().enumerate() {
                if is_null(index) { texts.push("") } else { texts.push_with(|text| write(text, number)) }
            }
            Values::Texts(texts)
        };
        let values = match (self, self.prefix()) {
            (_, Some(prefix)) => texts(&|text, number| text.extend([prefix, &number.to_string()])),
            (Self::Listed { values }, _) => texts(&|text, index| text.push_str(&values[index as usize].value)),
            (Self::Measure { .. }, _) => {
                Values::Doubles(numbers.iter().map(|&number| number as f64 / 1000.0).collect())
            }
            _ => Values::Ints(numbers),
        };
        Vector::new(self.data_type(), values, nulls)
    }
}

impl Distribution {
    pub fn new(column: &ColumnSpec, rows: u64, strata: &[Stratum]) -> Self {
        let (first, last) = column.kind.range(rows);
        let hot = if let ColumnKind::Key { hot, .. } = &column.kind { &hot[..] } else { &[] };
        let mass = |stratum: &Stratum| match &column.kind {
            _ if !(first..=last).contains(&stratum.first) => 0.0,
            ColumnKind::Key { zipf, .. } => stratum.zipf_mass(*zipf),
            ColumnKind::Listed { values } => values[stratum.first as usize].weight,
            _ => stratum.width as f64,
        };
        let mut shares: Vec<f64> = strata.iter().map(mass).collect();
        let rest = (1.0 - column.null_share - hot.iter().map(|key| key.share).sum::<f64>()).max(0.0)
            / shares.iter().sum::<f64>();
        shares.iter_mut().for_each(|share| *share *= rest);
        for key in hot {
            shares[strata.partition_point(|stratum| stratum.first < key.value)] += key.share;
        }
        let entries = strata.iter().copied().zip(shares).chain([(NULL, column.null_share)]);
        let (strata, shares): (Vec<_>, Vec<_>) = entries.filter(|(_, share)| *share > 0.0).unzip();
        let running_total = |total: &mut f64, share: &f64| {
            *total += share;
            Some(*total)
        };
        let cumulative: Vec<f64> = shares.iter().scan(0.0, running_total).collect();
        let mut index = 0;
        let start_of = |slice: usize| {
            index +=
                cumulative[index..].iter().take_while(|&&total| total <= slice as f64 / shares.len() as f64).count();
            index.min(shares.len() - 1) as u32
        };
        let guide = (0..shares.len()).map(start_of).collect();
        Self { strata, shares, cumulative, guide }
    }

    /// The stratum at `quantile`, from 0 to 1.
    pub fn pick(&self, quantile: f64) -> u32 {
        let mut index = self.guide[((quantile * self.guide.len() as f64) as usize).min(self.guide.len() - 1)] as usize;
        while index + 1 < self.cumulative.len() && self.cumulative[index] <= quantile {
            index += 1;
        }
        index as u32
    }

    /// One value for each stratum.
    pub fn dictionary(&self, kind: &ColumnKind) -> Vector {
        kind.render(
            self.strata.iter().map(|stratum| stratum.value).collect(),
            Some(self.strata.iter().map(|stratum| stratum.width == 0).collect()),
        )
    }
}
