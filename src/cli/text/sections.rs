//! The parts of a run's report.

use skewlab::report::units::{bytes, count, counted, duration, number, percent, whole};
use skewlab::report::{Decision, PlanNode, Run, SMALL_FILE_BYTES, Stage, StageOutput, Written};
use skewlab::scenario::Format;

use super::page::Align::{Left, Right};
use super::page::{BAD, BOLD, CODE, FAINT, GOOD, PLAIN, Page, Span, WARNING, plain, span};

/// Marks a figure that is modelled and not counted.
pub fn modelled(figure: String, is_modelled: bool) -> String {
    if is_modelled { format!("~{figure}") } else { figure }
}

pub fn time(seconds: f64) -> String {
    modelled(duration(seconds), true)
}

pub fn totals(page: &mut Page, run: &Run) {
    let totals = &run.totals;
    let details = format!(
        "{}, the longest {}; {} shuffled; ~{} core-hours, ~{} of them busy.",
        counted(totals.tasks.into(), "task"),
        time(totals.task_seconds.max),
        modelled(bytes(totals.shuffle_bytes), run.sampled),
        number(totals.core_hours),
        percent(totals.utilisation),
    );
    page.prose(0, span(BOLD, format!("{}: ", time(totals.seconds))), PLAIN, &details);
}

pub fn stages(page: &mut Page, run: &Run) {
    let columns = [
        ("Stage", Left),
        ("Reads", Left),
        ("Tasks", Right),
        ("Median task", Right),
        ("Longest", Right),
        ("Rows", Right),
        ("Writes", Left),
    ];
    let row = |stage: &Stage| {
        vec![
            plain(format!("{} {}", stage.id, stage.title)),
            plain(reads(stage)),
            plain(whole(stage.tasks.into())),
            plain(time(stage.task_seconds.median)),
            plain(time(stage.task_seconds.max)),
            plain(modelled(count(stage.rows), run.sampled) + if stage.uncertain { "?" } else { "" }),
            plain(writes(stage, run.sampled)),
        ]
    };
    page.table(&columns, run.stages.iter().map(row).collect());
    for stage in &run.stages {
        skewed_partitions(page, stage, run.sampled);
    }
    run.written.iter().for_each(|files| written(page, files, run.sampled));
}

fn written(page: &mut Page, written: &Written, sampled: bool) {
    let size = |size| modelled(bytes(size), sampled || written.format != Format::Csv);
    let text = format!(
        "Wrote {} to `{}` as {}: {}, a median of {} and at most {}; {} under {}.",
        size(written.bytes),
        written.table,
        written.format,
        modelled(counted(written.files, "file"), sampled),
        size(written.sizes.median),
        size(written.sizes.max),
        count(written.small_files),
        bytes(SMALL_FILE_BYTES),
    );
    page.prose(2, plain(""), PLAIN, &text);
}

fn reads(stage: &Stage) -> String {
    let stages: Vec<_> = stage.inputs.iter().map(|input| input.stage.to_string()).collect();
    stages.join(", ")
}

fn writes(stage: &Stage, sampled: bool) -> String {
    let size = |size| modelled(bytes(size), sampled);
    match &stage.output {
        StageOutput::Shuffle(write) => {
            format!("{} in {}", size(write.bytes_written), counted(write.partitions.into(), "partition"))
        }
        StageOutput::Broadcast { data_size } => format!("{} broadcast", size(*data_size)),
        StageOutput::Result => "the result".to_owned(),
    }
}

/// Names the largest partition and its keys, if it stands out.
fn skewed_partitions(page: &mut Page, stage: &Stage, sampled: bool) {
    const STANDS_OUT: f64 = 3.0;
    const FEW_ROWS: f64 = 1000.0;
    let StageOutput::Shuffle(write) = &stage.output else { return };
    let Some(bar) = write.bars.iter().max_by(|one, other| one.bytes.total_cmp(&other.bytes)) else { return };
    if !bar.skewed && (bar.rows < FEW_ROWS || write.sizes.median == 0.0 || bar.bytes < STANDS_OUT * write.sizes.median)
    {
        return;
    }
    let size = |size| modelled(bytes(size), sampled);
    let keys: String =
        bar.top_keys.iter().map(|key| format!("; {} is {} of it", key.label, percent(key.share))).collect();
    let text = format!(
        "Stage {}, partition {}: {} against a median of {}{keys}.",
        stage.id,
        bar.largest,
        size(bar.bytes),
        size(write.sizes.median)
    );
    page.prose(2, span(WARNING, "▲ "), PLAIN, &text);
}

pub fn tick(holds: bool) -> Span {
    if holds { span(GOOD, "✓ ") } else { span(BAD, "✗ ") }
}

pub fn decisions(page: &mut Page, decisions: &[Decision]) {
    for decision in decisions {
        let (mark, style) = if decision.fired { (span(GOOD, "● "), BOLD) } else { (span(FAINT, "○ "), PLAIN) };
        let about = if decision.detail.is_empty() { String::new() } else { format!(" · {}", decision.detail) };
        page.line(2, [mark, span(style, &decision.title), span(FAINT, format!("{about} · stage {}", decision.stage))]);
        for condition in &decision.conditions {
            page.prose(4, tick(condition.holds), PLAIN, &condition.text);
        }
        if let Some(by_hand) = &decision.by_hand {
            page.prose(4, span(FAINT, "By hand: "), PLAIN, &format!("{}. {}", by_hand.title, by_hand.outcome));
            by_hand.code.iter().for_each(|code| page.line(13, [span(CODE, code)]));
        }
    }
}

/// Draws the tree as Spark's EXPLAIN does. `rails` is what stands before its children.
pub fn plan(page: &mut Page, node: &PlanNode, lead: &str, rails: &str) {
    let gap = if node.detail.starts_with('(') || node.detail.is_empty() { "" } else { " " };
    page.line(2, [span(FAINT, lead), span(CODE, &node.op), plain(format!("{gap}{}", node.detail))]);
    for (index, child) in node.children.iter().enumerate() {
        let (branch, rail) = if index + 1 == node.children.len() { ("+- ", "   ") } else { (":- ", ":  ") };
        plan(page, child, &format!("{rails}{branch}"), &format!("{rails}{rail}"));
    }
}

pub fn rows(page: &mut Page, run: &Run) {
    if let Some(plan) = run.explained() {
        page.heading("Result");
        return plan.lines().for_each(|line| page.line(2, [plain(line)]));
    }
    let (shown, all) = (run.rows.len() as f64, modelled(counted(run.row_count, "row"), run.sampled));
    page.heading(&match (run.sampled, shown < run.row_count) {
        (true, _) => format!("Result: {all}; {} from the sample", whole(shown)),
        (false, true) => format!("Result: {all}; the first {}", whole(shown)),
        (false, false) => format!("Result: {all}"),
    });
    let is_number = |name: &str| {
        name.ends_with("int") || ["decimal", "double", "float"].iter().any(|start| name.starts_with(start))
    };
    let columns: Vec<_> = run
        .columns
        .iter()
        .map(|column| (column.name.as_str(), if is_number(&column.data_type) { Right } else { Left }))
        .collect();
    let cell = |value: &Option<String>| value.as_ref().map_or_else(|| span(FAINT, "NULL"), plain);
    page.table(&columns, run.rows.iter().map(|row| row.iter().map(cell).collect()).collect());
}
