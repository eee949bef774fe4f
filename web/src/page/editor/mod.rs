//! The SQL editor: a text area over a copy of its text, which gives it its height and marks an error's place.

use skewlab::Place;
use skewlab::report::TableSummary;
use skewlab::scenario::Source;
use web_sys::HtmlTextAreaElement;
use yew::prelude::{Html, InputEvent, TargetCast, html};

use crate::state::{Action, Dispatch, Gesture, State, edit, on};

pub fn editor(state: &State, dispatch: &Dispatch) -> Html {
    let sql = &state.scenario.sql;
    let fault = match state.error.as_ref().and_then(|error| error.place.as_ref()) {
        Some(&Place::Sql { line, column }) => Some(around(sql, line, column)),
        _ => None,
    };
    let begin = on(dispatch, |()| Action::Gesture(Some(Gesture::Typing)));
    let oninput = edit(dispatch, |scenario, sql| scenario.sql = sql).reform(move |event: InputEvent| {
        begin.emit(());
        event.target_unchecked_into::<HtmlTextAreaElement>().value()
    });
    html! {
        <section aria-label="Query">
            <header>
                <h2>{ "Query" }</h2>
                <button class="link" aria-expanded={state.wide_editor.to_string()}
                    onclick={on(dispatch, |_| Action::ToggleEditor)}>
                    { if state.wide_editor { "Shrink" } else { "Expand" } }
                </button>
            </header>
            <div class="editor"><div>
                <pre aria-hidden="true">
                    if let Some([before, word, after]) = fault {
                        { before }<mark>{ word }</mark>{ after }
                    } else {
                        { sql }
                    }
                    { " " }
                </pre>
                <textarea aria-label="SQL" aria-invalid={fault.is_some().to_string()} value={sql.clone()} {oninput}
                    spellcheck="false" autocapitalize="off" autocomplete="off"
                    onblur={on(dispatch, |_| Action::Gesture(None))} />
            </div></div>
            <details class="schema" open={state.wide_editor}>
                <summary>{ "Tables and columns" }</summary>
                { schema(state) }
            </details>
        </section>
    }
}

/// The text before, of and after the word at a place.
fn around(sql: &str, line: u64, column: u64) -> [&str; 3] {
    let line_start: usize = sql.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum();
    let offset = sql[line_start..].char_indices().nth(column.saturating_sub(1) as usize);
    let (before, rest) = sql.split_at(offset.map_or(sql.len(), |(offset, _)| line_start + offset));
    let word = rest.find(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)).unwrap_or(rest.len());
    let (word, after) = rest.split_at(word.max(rest.chars().next().map_or(0, char::len_utf8)));
    [before, word, after]
}

fn schema(state: &State) -> Html {
    let typed = |summary: &TableSummary| {
        summary.columns.iter().map(|column| (column.name.clone(), column.data_type.clone())).collect()
    };
    let columns = |name: &str, source: &Source| -> Vec<(String, String)> {
        match source {
            Source::Csv { file, .. } => {
                state.files.iter().find(|open| open.name == *file).map(|open| typed(&open.summary)).unwrap_or_default()
            }
            Source::Synthetic { columns, .. } => {
                let read =
                    state.comparison.iter().flat_map(|comparison| &comparison.tables).find(|table| table.name == name);
                let type_of =
                    |name: &str| Some(read?.columns.iter().find(|column| column.name == name)?.data_type.clone());
                columns.iter().map(|column| (column.name.clone(), type_of(&column.name).unwrap_or_default())).collect()
            }
        }
    };
    html! {
        <dl>
            for table in &state.scenario.tables {
                <dt>{ &table.name }</dt>
                <dd>
                    for (name, kind) in columns(&table.name, &table.source) {
                        <span>{ name }{ " " }<small>{ kind }</small></span>
                    }
                </dd>
            }
        </dl>
    }
}

#[cfg(test)]
mod tests {
    use super::around;

    #[test]
    fn finds_the_word_by_line_and_character() {
        assert_eq!(around("SELECT\n 'é', o.nme FROM o", 2, 7), ["SELECT\n 'é', ", "o.nme", " FROM o"]);
        assert_eq!(around("a )", 1, 3), ["a ", ")", ""]);
        assert_eq!(around("a", 5, 9), ["a", "", ""]);
    }
}
