//! Dates and times as people and spreadsheets write them.

use crate::data::text::{MICROS_PER_DAY, MICROS_PER_SECOND, Scanner, days_from_civil};

/// How to read a date such as 03/04/2026. One that starts with its year or names its month suits every order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Evident,
    DayFirst,
    MonthFirst,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Two-digit years below this lie after 2000, as in POSIX.
const CENTURY_PIVOT: i64 = 69;

/// Days since 1970.
pub fn date(text: &str, order: Order) -> Option<i64> {
    let mut scanner = Scanner(text);
    read_date(&mut scanner, order).filter(|_| scanner.0.is_empty())
}

/// Microseconds since 1970. A time without an offset is in UTC.
pub fn timestamp(text: &str, order: Order) -> Option<i64> {
    let mut scanner = Scanner(text);
    let midnight = read_date(&mut scanner, order)? * MICROS_PER_DAY;
    if scanner.0.is_empty() {
        return Some(midnight);
    }
    scanner.0 = scanner.0.strip_prefix(['T', ' ', ','])?.trim_start();
    Some(midnight + read_time(scanner)?)
}

fn read_date(scanner: &mut Scanner, order: Order) -> Option<i64> {
    if let Some(month) = month_name(scanner) {
        let day = after_gap(scanner).number(1..=2)?;
        return days_from_civil(after_gap(scanner).number(4..=4)?, month, day);
    }
    let start = scanner.0;
    let first = scanner.number(1..=4)?;
    let first_digits = start.len() - scanner.0.len();
    let separator = scanner.0.chars().next().filter(|c| matches!(c, '-' | '/' | '.' | ' ' | '年'))?;
    scanner.skip(separator);
    if first_digits <= 2
        && let Some(month) = month_name(scanner)
    {
        return days_from_civil(year(after_gap(scanner), true)?, month, first);
    }
    let second = scanner.number(1..=2)?;
    (separator != ' ' && scanner.skip(if separator == '年' { '月' } else { separator })).then_some(())?;
    match (first_digits, order) {
        (4, _) => {
            days_from_civil(first, second, scanner.number(1..=2)?).filter(|_| separator != '年' || scanner.skip('日'))
        }
        (3, _) => None,
        // No country writes the month first with points. Short years need padding, or 1.2.10 would be a date.
        _ if separator == '.' => days_from_civil(year(scanner, start.len() - scanner.0.len() == 6)?, second, first),
        (_, Order::Evident) => None,
        (_, Order::DayFirst) => days_from_civil(year(scanner, separator == '/')?, second, first),
        (_, Order::MonthFirst) => days_from_civil(year(scanner, separator == '/')?, first, second),
    }
}

fn after_gap<'a, 'b>(scanner: &'a mut Scanner<'b>) -> &'a mut Scanner<'b> {
    scanner.0 = scanner.0.trim_start_matches([' ', ',', '.', '-', '/']);
    scanner
}

fn year(scanner: &mut Scanner, may_be_short: bool) -> Option<i64> {
    let length = scanner.0.len();
    let year = scanner.number(2..=4)?;
    match length - scanner.0.len() {
        4 => Some(year),
        2 if may_be_short => Some(year + if year < CENTURY_PIVOT { 2000 } else { 1900 }),
        _ => None,
    }
}

fn month_name(scanner: &mut Scanner) -> Option<i64> {
    let (word, rest) = scanner.0.split_at(scanner.0.bytes().take_while(u8::is_ascii_alphabetic).count());
    if word.len() < 3 {
        return None;
    }
    let index = MONTHS
        .iter()
        .position(|month| month.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))?;
    scanner.0 = rest;
    Some(index as i64 + 1)
}

/// Microseconds since midnight in UTC.
fn read_time(mut scanner: Scanner) -> Option<i64> {
    let mut hour = scanner.number(1..=2).filter(|&hour| hour < 24)?;
    let sixtieths = |scanner: &mut Scanner| scanner.number(2..=2).filter(|&part| part < 60);
    let minute = scanner.skip(':').then(|| sixtieths(&mut scanner))??;
    let second = if scanner.skip(':') { sixtieths(&mut scanner)? } else { 0 };
    let micros = if scanner.skip('.') || scanner.skip(',') { scanner.fraction(9) } else { 0 };
    scanner.0 = scanner.0.trim_start();
    if let Some((word, rest)) = scanner.0.split_at_checked(2)
        && let Some(half) = ["am", "pm"].iter().position(|half| half.eq_ignore_ascii_case(word))
    {
        hour = (1..=12).contains(&hour).then_some(hour % 12 + 12 * half as i64)?;
        scanner.0 = rest.trim_start();
    }
    scanner.0 = ["UTC", "GMT"].iter().find_map(|zone| scanner.0.strip_prefix(zone)).unwrap_or(scanner.0);
    let offset = if scanner.0.is_empty() { 0 } else { scanner.offset().filter(|_| scanner.0.is_empty())? };
    Some((hour * 3600 + minute * 60 + second - offset) * MICROS_PER_SECOND + micros)
}
