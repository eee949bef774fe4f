//! Controls for a synthetic column's skew and width.

use skewlab::scenario::limits::{MAX_DISTINCT, MAX_HOT_KEYS, MAX_KEY, MAX_TEXT_WIDTH, MAX_ZIPF};
use skewlab::scenario::{ColumnKind, ColumnSpec, HotKey, Scenario, Source, TableSpec};
use yew::prelude::{Html, html};

use super::labelled_number;
use super::quantity::{Quantity, Unit, decades, even};
use super::slider::Field;
use crate::state::{Dispatch, State, edit};

const NEW_HOT_SHARE: f64 = 0.1;

/// A column's place in the scenario.
#[derive(Clone, Copy)]
struct Address {
    table: usize,
    column: usize,
}

impl Address {
    /// Makes an edit of the column into an edit of the scenario.
    fn edit<T>(self, change: impl FnOnce(&mut ColumnSpec, T) + Copy) -> impl FnOnce(&mut Scenario, T) + Copy {
        move |scenario, value| {
            if let Source::Synthetic { columns, .. } = &mut scenario.tables[self.table].source {
                change(&mut columns[self.column], value);
            }
        }
    }

    fn edit_hot<T>(self, change: impl FnOnce(&mut Vec<HotKey>, T) + Copy) -> impl FnOnce(&mut Scenario, T) + Copy {
        self.edit(move |column, value| {
            if let ColumnKind::Key { hot, .. } = &mut column.kind {
                change(hot, value);
            }
        })
    }
}

fn columns_of(table: &TableSpec) -> &[ColumnSpec] {
    match &table.source {
        Source::Synthetic { columns, .. } => columns,
        Source::Csv { .. } => &[],
    }
}

/// Whether a key column's skew shows without a click: it was skewed when the scenario was opened or, if none was, it is
/// the first. Going by the opened scenario keeps a slider from vanishing as it is dragged to zero.
fn is_featured(opened: &Scenario, table: &str, column: &str) -> bool {
    let keys = opened.tables.iter().flat_map(|table| columns_of(table).iter().map(move |column| (table, column)));
    let keys: Vec<_> = keys
        .filter_map(|(table, column)| match &column.kind {
            ColumnKind::Key { zipf, hot, .. } => {
                Some((&table.name, &column.name, *zipf > 0.0 || !hot.is_empty() || column.null_share > 0.0))
            }
            _ => None,
        })
        .collect();
    let none_skewed = keys.iter().all(|key| !key.2);
    keys.iter()
        .enumerate()
        .any(|(index, key)| key.0 == table && key.1 == column && (key.2 || none_skewed && index == 0))
}

pub fn controls(state: &State, dispatch: &Dispatch, table: usize, column: usize, all: bool) -> Html {
    let (at, table) = (Address { table, column }, &state.scenario.tables[table]);
    let column = &columns_of(table)[column];
    let full_name = format!("{}.{}", table.name, column.name);
    let control = |label: String, name: &str, value: f64, quantity, set: fn(&mut ColumnSpec, f64)| {
        labelled_number(dispatch, html! { { label } }, format!("{name} of {full_name}"), value, quantity, at.edit(set))
    };
    match &column.kind {
        ColumnKind::Text { width } if all => {
            let quantity = Quantity::new(Unit::Count, decades(1.0, 2000.0), 1.0..=MAX_TEXT_WIDTH.into());
            control(format!("Bytes in {}", column.name), "Width", (*width).into(), quantity, |column, width| {
                column.kind = ColumnKind::Text { width: width as u32 };
            })
        }
        ColumnKind::Key { distinct, zipf, hot, .. } => {
            let featured = all || is_featured(&state.baseline, &table.name, &column.name);
            let free = 1.0 - column.null_share - hot.iter().map(|key| key.share).sum::<f64>();
            let exponents = Quantity::new(Unit::Decimal, even(0.0, 2.5, 0.05), 0.0..=MAX_ZIPF);
            let counts = Quantity::new(Unit::Count, decades(1.0, 1e10), 1.0..=MAX_DISTINCT as f64);
            let zipf_label = if hot.is_empty() {
                format!("Zipf exponent of {}", column.name)
            } else {
                "Zipf exponent of the rest".into()
            };
            let add = at.edit_hot(move |hot, _| {
                let value = (1..).find(|value| hot.iter().all(|key| key.value != *value)).unwrap_or(0);
                hot.push(HotKey { value, share: Quantity::share(free).stops[(NEW_HOT_SHARE * 100.0) as usize] });
            });
            html! {
                <>
                    if all {
                        <h3>
                            <code>{ &column.name }</code>
                            <button class="link" aria-label={format!("Add a hot key to {full_name}")}
                                disabled={hot.len() >= MAX_HOT_KEYS}
                                onclick={edit(dispatch, add)}>{ "Add a hot key" }</button>
                        </h3>
                    }
                    for index in 0..hot.len() { <>{ hot_key(dispatch, at, column, &full_name, index, free, all) }</> }
                    if featured {
                        { control(zipf_label, "Zipf exponent", *zipf, exponents, set_zipf) }
                        { control(format!("NULLs in {}", column.name), "NULL share", column.null_share,
                            Quantity::share(free + column.null_share), |column, share| column.null_share = share) }
                    }
                    if all {
                        { control("Distinct values".into(), "Distinct values", *distinct as f64, counts, set_distinct) }
                    }
                </>
            }
        }
        _ => html! {},
    }
}

fn set_zipf(column: &mut ColumnSpec, exponent: f64) {
    if let ColumnKind::Key { zipf, .. } = &mut column.kind {
        *zipf = exponent;
    }
}

fn set_distinct(column: &mut ColumnSpec, count: f64) {
    if let ColumnKind::Key { distinct, .. } = &mut column.kind {
        *distinct = count as u64;
    }
}

fn hot_key(
    dispatch: &Dispatch,
    at: Address,
    column: &ColumnSpec,
    full_name: &str,
    index: usize,
    free: f64,
    all: bool,
) -> Html {
    let ColumnKind::Key { hot, prefix, .. } = &column.kind else { return html! {} };
    let (key, prefix) = (hot[index], prefix.as_deref().unwrap_or_default());
    let name = format!("Hot key {} of {full_name}", index + 1);
    let set_value = edit(dispatch, at.edit_hot(move |hot, value| hot[index].value = value));
    let enter = move |text: String| {
        let value = text.trim().parse().ok().filter(|value| (-MAX_KEY..=MAX_KEY).contains(value));
        value.map(|value| set_value.emit(value)).ok_or("Type a whole number of at most 15 digits.".to_owned())
    };
    let remove = at.edit_hot(move |hot, _| _ = hot.remove(index));
    let label = if all {
        html! {
            <>
                { format!("Hot key {prefix}") }
                <Field name={format!("{name}, value")} text={key.value.to_string()} {enter} />
                <button class="icon" aria-label={format!("Remove {name}")} title="Remove"
                    onclick={edit(dispatch, remove)}>
                    { "✕" }
                </button>
            </>
        }
    } else {
        html! { { format!("Share on {} = {prefix}{}", column.name, key.value) } }
    };
    let set_share = at.edit_hot(move |hot, share| hot[index].share = share);
    labelled_number(dispatch, label, format!("{name}, share"), key.share, Quantity::share(free + key.share), set_share)
}
