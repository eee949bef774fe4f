//! Everything that the page knows, and the one reducer that changes it.

mod first_query;
mod highlight;
mod uploads;
mod view;

use std::ops::Deref;
use std::rc::Rc;

use skewlab::cluster::CLOCK_VERSION;
use skewlab::presets::{self, Preset};
use skewlab::report::{Comparison, TableSummary};
use skewlab::scenario::Scenario;
use skewlab::scenario::link::Link;
use skewlab::{Error, Result};
use skewlab_web::Upload;
use yew::{Callback, Reducible, UseReducerDispatcher};

pub use highlight::Highlight;
pub use uploads::OpenFile;
pub use view::{ChartTab, StageTab, View};

pub type Dispatch = UseReducerDispatcher<State>;

/// A large value that props compare by pointer.
pub struct Shared<T>(Rc<T>);

#[derive(Clone)]
pub struct State {
    pub presets: Shared<Vec<Preset>>,
    pub scenario: Rc<Scenario>,
    /// The scenario as it was opened, which Reset returns to.
    pub baseline: Rc<Scenario>,
    pub view: Rc<View>,
    /// Kept when their tables are removed, so that Back can restore those.
    pub files: Rc<Vec<OpenFile>>,
    /// Counts the changes that call for a run.
    pub revision: u32,
    /// The last good report, and the revision that it is for.
    pub comparison: Option<Shared<Comparison>>,
    pub compared_revision: u32,
    pub error: Option<Error>,
    pub interruption: Option<Interruption>,
    pub progress: Option<String>,
    pub notices: Vec<Notice>,
    pub highlight: Option<Highlight>,
    pub wide_editor: bool,
    pub address: Address,
    pub gesture: Option<Gesture>,
    gesture_has_entry: bool,
    /// The last query that the page wrote for uploads, which it may replace.
    suggested_sql: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Address {
    /// False while the URL is one that the user opened. It stays as it is until they change something.
    pub ours: bool,
    /// The history entry that the state belongs in.
    pub entry: u32,
    edits: u32,
}

/// All the edits of a gesture share a history entry.
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Drag,
    Typing,
}

#[derive(Clone, PartialEq)]
pub enum Interruption {
    Cancelled,
    Died(String),
    NeverStarted,
}

#[derive(Clone, PartialEq)]
pub enum Notice {
    DamagedLink(Error),
    BadFile(Error),
    NotExported(Error),
    ClockChanged,
    OfferedQuery(String),
    LinkCopied { lacks_rows: bool },
    CopyRefused,
}

pub enum Action {
    Edit(Box<dyn FnOnce(&mut Scenario)>),
    Look(Box<dyn FnOnce(&mut View)>),
    ChoosePreset(usize),
    Reset,
    Navigated { link: Option<Result<Link>>, pasted: bool },
    Gesture(Option<Gesture>),
    Highlight(Option<Highlight>),
    ToggleEditor,
    Opened(Vec<(Upload, Result<TableSummary>)>),
    UseQuery(String),
    Compared(u32, Result<Shared<Comparison>>),
    Progress(Option<String>),
    Interrupted(Interruption),
    RunAgain,
    Notify(Notice),
    Dismiss(Notice),
}

/// A callback that dispatches what `action` makes of its argument.
pub fn on<T>(dispatch: &Dispatch, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
    let dispatch = dispatch.clone();
    Callback::from(move |value| dispatch.dispatch(action(value)))
}

pub fn edit<T: 'static>(dispatch: &Dispatch, change: impl FnOnce(&mut Scenario, T) + Clone + 'static) -> Callback<T> {
    on(dispatch, move |value| {
        let change = change.clone();
        Action::Edit(Box::new(move |scenario| change(scenario, value)))
    })
}

pub fn look<T: 'static>(dispatch: &Dispatch, change: impl FnOnce(&mut View, T) + Copy + 'static) -> Callback<T> {
    on(dispatch, move |value| Action::Look(Box::new(move |view| change(view, value))))
}

impl State {
    pub fn new(link: Option<Result<Link>>) -> Self {
        let mut state = Self {
            presets: Shared::new(presets::all()),
            scenario: Rc::default(),
            baseline: Rc::default(),
            view: Rc::default(),
            files: Rc::default(),
            revision: 0,
            comparison: None,
            compared_revision: 0,
            error: None,
            interruption: None,
            progress: None,
            notices: Vec::new(),
            highlight: None,
            wide_editor: false,
            address: Address::default(),
            gesture: None,
            gesture_has_entry: false,
            suggested_sql: None,
        };
        state.open_preset(0);
        state.navigate(link, true);
        state
    }

    pub fn link(&self) -> Link {
        Link { scenario: Scenario::clone(&self.scenario), view: self.view.to_link(), clock: CLOCK_VERSION }
    }

    /// Whether the picture is of an earlier scenario.
    pub fn stale(&self) -> bool {
        self.compared_revision != self.revision
    }

    /// Whether the last run ended without a report.
    pub fn stopped(&self) -> bool {
        self.error.is_some() || self.interruption.is_some()
    }

    fn open_preset(&mut self, index: usize) {
        let preset = &self.presets[index];
        self.view = Rc::new(View { controls: preset.controls.clone(), ..View::default() });
        self.baseline = Rc::new(preset.scenario.clone());
        self.scenario = self.baseline.clone();
        self.notices.clear();
        self.rerun();
    }

    fn navigate(&mut self, link: Option<Result<Link>>, pasted: bool) {
        self.notices.clear();
        (self.gesture, self.gesture_has_entry) = (None, false);
        self.highlight = None;
        self.address.ours = link.is_none();
        self.address.edits += 1;
        match link {
            None => {}
            Some(Err(error)) => self.notices.push(Notice::DamagedLink(error)),
            Some(Ok(link)) => {
                self.notices.extend((link.clock != CLOCK_VERSION).then_some(Notice::ClockChanged));
                self.view = Rc::new(View::from_link(&link.view));
                self.scenario = Rc::new(link.scenario);
                if pasted || self.baseline.title != self.scenario.title {
                    self.baseline = self.scenario.clone();
                }
                self.rerun();
            }
        }
    }

    fn rerun(&mut self) {
        self.revision += 1;
        self.interruption.take_if(|interruption| *interruption != Interruption::NeverStarted);
    }

    /// Marks a change by the user for the URL.
    fn record(&mut self) {
        self.address.ours = true;
        self.address.edits += 1;
        self.address.entry += u32::from(!self.gesture_has_entry);
        self.gesture_has_entry = self.gesture.is_some();
        self.notices.retain(|notice| matches!(notice, Notice::BadFile(_) | Notice::OfferedQuery(_)));
    }

    fn edit(&mut self, change: impl FnOnce(&mut Scenario)) {
        let mut scenario = Scenario::clone(&self.scenario);
        change(&mut scenario);
        if scenario != *self.scenario {
            self.scenario = Rc::new(scenario);
            self.record();
            self.rerun();
        }
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Edit(change) => self.edit(change),
            Action::Look(change) => {
                let before = self.view.clone();
                change(Rc::make_mut(&mut self.view));
                if self.view != before {
                    self.highlight.take_if(|_| self.view.lane != before.lane);
                    self.record();
                }
            }
            Action::ChoosePreset(index) => {
                self.open_preset(index);
                self.record();
            }
            Action::Reset => {
                let baseline = self.baseline.clone();
                self.edit(|scenario| scenario.clone_from(&baseline));
            }
            Action::Navigated { link, pasted } => self.navigate(link, pasted),
            Action::Gesture(gesture) => {
                self.gesture_has_entry &= gesture == self.gesture;
                self.gesture = gesture;
            }
            Action::Highlight(highlight) => self.highlight = highlight,
            Action::ToggleEditor => self.wide_editor ^= true,
            Action::Opened(files) => self.add_files(files),
            Action::UseQuery(sql) => self.use_query(sql),
            Action::Compared(revision, Ok(comparison)) => {
                (self.comparison, self.compared_revision) = (Some(comparison), revision);
                self.highlight = None;
                self.error.take_if(|_| revision == self.revision);
                self.interruption.take_if(|interruption| *interruption == Interruption::NeverStarted);
            }
            Action::Compared(revision, Err(error)) if revision == self.revision => self.error = Some(error),
            Action::Compared(..) => {}
            Action::Progress(step) => self.progress = step,
            Action::Interrupted(interruption) => (self.interruption, self.error) = (Some(interruption), None),
            Action::RunAgain => {
                self.interruption = None;
                self.rerun();
            }
            Action::Notify(notice) if self.notices.contains(&notice) => {}
            Action::Notify(notice) => self.notices.push(notice),
            Action::Dismiss(notice) => self.notices.retain(|shown| *shown != notice),
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        match action {
            // The pointer and the keyboard repeat these, and the same state draws nothing.
            Action::Highlight(highlight) if highlight == self.highlight => self,
            Action::Gesture(gesture) if gesture == self.gesture => self,
            action => {
                let mut next = Self::clone(&self);
                next.apply(action);
                Rc::new(next)
            }
        }
    }
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn announces_a_link_from_another_time_model() {
        let link = State::new(None).link();
        assert!(State::new(Some(Ok(link.clone()))).notices.is_empty());
        let state = State::new(Some(Ok(Link { clock: CLOCK_VERSION + 1, ..link })));
        assert!(state.notices == [Notice::ClockChanged]);
        assert!(!state.address.ours);
    }

    #[test]
    fn ignores_the_error_of_a_run_that_was_overtaken() {
        let mut state = State::new(None);
        let overtaken = state.revision;
        state.edit(|scenario| scenario.seed += 1);
        state.apply(Action::Compared(overtaken, Err(Error::limit("too large"))));
        assert_eq!(state.error, None);
        state.apply(Action::Compared(state.revision, Err(Error::limit("too large"))));
        assert!(state.stopped());
    }
}
