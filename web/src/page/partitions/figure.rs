//! A laid-out chart: two strips of bars, with the lines and words around them.

use skewlab::report::units::{bytes, count, counted, percent, whole};
use skewlab::report::{PartitionBar, SizeBin, TaskBar, TaskKind};

use crate::chart::{Bar, Ink};

pub type Point = (f64, f64);

#[derive(Default)]
pub struct Figure {
    pub strips: Vec<Strip>,
    pub grid: Vec<(Point, Point)>,
    pub thresholds: Vec<(Point, Point, Ink)>,
    /// From a split partition to its pieces.
    pub fans: Vec<Vec<Point>>,
    pub labels: Vec<Label>,
    /// The chart in words.
    pub summary: String,
}

pub struct Strip {
    pub top: f64,
    pub base: f64,
    pub bars: Vec<Bar>,
    /// What each bar stands for.
    pub subjects: Vec<Subject>,
    /// The stage that reads these bytes, if the strip is of the selected lane.
    pub reader: Option<u32>,
}

pub enum Subject {
    Partitions(PartitionBar),
    Tasks(TaskBar),
    Bin(SizeBin, &'static str),
}

pub struct Label {
    pub at: Point,
    pub class: String,
    pub text: String,
}

impl Figure {
    pub fn label(&mut self, at: Point, class: &str, text: String) {
        self.labels.push(Label { at, class: class.to_owned(), text });
    }

    /// The strip and the bar nearest to a point. A skewed bar is thin and matters most, so it attracts from further
    /// off.
    pub fn bar_at(&self, (x, y): Point) -> Option<(usize, usize)> {
        let strip = self.strips.iter().position(|strip| (strip.top - 4.0..=strip.base + 4.0).contains(&y))?;
        let distance = |bar: &Bar| {
            let pull = if bar.ink == Ink::Skew && y >= bar.top { 3.0 } else { 0.0 };
            (bar.left - x).max(x - bar.right) - pull
        };
        let nearest = self.strips[strip].bars.iter().map(distance).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (nearest.1 < 8.0).then_some((strip, nearest.0))
    }
}

impl Subject {
    pub fn describe(&self) -> Vec<String> {
        match self {
            Self::Partitions(bar) => {
                let mut lines = vec![
                    format!(
                        "Partition {} · {}{}",
                        bar.largest,
                        bytes(bar.bytes),
                        if bar.skewed { " · skewed" } else { "" }
                    ),
                    counted(bar.rows, "row"),
                ];
                lines.extend(
                    bar.top_keys.iter().map(|key| format!("{}: {} of its rows", key.label, percent(key.share))),
                );
                lines.extend(
                    (bar.to - bar.from > 1).then(|| format!("The largest of {}", span("partition", bar.from, bar.to))),
                );
                lines
            }
            Self::Tasks(bar) => {
                let partitions = span("partition", bar.partitions.0, bar.partitions.1);
                let reads = match bar.kind {
                    TaskKind::Split => format!("Part of the split of {partitions}"),
                    TaskKind::Local => "Map output, read where it was written".to_owned(),
                    TaskKind::Coalesced => format!("Coalesced: {partitions}"),
                    TaskKind::Scan | TaskKind::Whole | TaskKind::Skewed => format!("All of {partitions}"),
                };
                let most = if bar.to - bar.from > 1 { "up to " } else { "" };
                vec![format!("{} · {most}{}", span("Task", bar.from, bar.to), bytes(bar.bytes)), reads]
            }
            Self::Bin(bin, noun) if bin.from == 0.0 => {
                vec![format!("{} empty", count(bin.count.into())), format!("{noun}s")]
            }
            Self::Bin(bin, noun) => {
                vec![counted(bin.count.into(), noun), format!("{} to {}", bytes(bin.from), bytes(bin.to))]
            }
        }
    }
}

fn span(noun: &str, from: u32, to: u32) -> String {
    if to > from + 1 {
        format!("{noun}s {} to {}", whole(from.into()), whole((to - 1).into()))
    } else {
        format!("{noun} {}", whole(from.into()))
    }
}
