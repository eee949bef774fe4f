//! Selections of rows. Operators pass these along and copy no values until something reads them.

use std::cell::OnceCell;
use std::rc::Rc;

/// Selects a NULL. It is out of every slice's bounds, so the bounds check doubles as the NULL check.
pub const NO_ROW: u32 = u32::MAX;

#[derive(Debug)]
pub struct RowIds {
    len: usize,
    may_miss: bool,
    source: Source,
    ids: OnceCell<Vec<u32>>,
}

#[derive(Debug)]
enum Source {
    Listed,
    Zeros,
    /// Row `i` is `inner[outer[i]]`.
    Composed {
        inner: Rc<RowIds>,
        outer: Rc<RowIds>,
    },
}

impl RowIds {
    pub fn new(ids: Vec<u32>) -> Rc<Self> {
        Self::with_misses(ids, false)
    }

    /// `may_miss` says whether any id may be [`NO_ROW`].
    pub fn with_misses(ids: Vec<u32>, may_miss: bool) -> Rc<Self> {
        Rc::new(Self { len: ids.len(), may_miss, source: Source::Listed, ids: ids.into() })
    }

    pub fn zeros(len: usize) -> Rc<Self> {
        Rc::new(Self { len, may_miss: false, source: Source::Zeros, ids: OnceCell::new() })
    }

    /// The selection that applies `self`, then `outer`. It is computed when it is first read.
    pub fn then(self: &Rc<Self>, outer: &Rc<Self>) -> Rc<Self> {
        if self.is_zeros() && !outer.may_miss {
            return Self::zeros(outer.len);
        }
        let source = Source::Composed { inner: self.clone(), outer: outer.clone() };
        Rc::new(Self { len: outer.len, may_miss: self.may_miss || outer.may_miss, source, ids: OnceCell::new() })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn may_miss(&self) -> bool {
        self.may_miss
    }

    pub fn is_zeros(&self) -> bool {
        matches!(self.source, Source::Zeros)
    }

    /// One id, without computing the others.
    pub fn get(&self, row: usize) -> u32 {
        match (self.ids.get(), &self.source) {
            (Some(ids), _) => ids[row],
            (None, Source::Composed { inner, outer }) => match outer.get(row) {
                NO_ROW => NO_ROW,
                id => inner.get(id as usize),
            },
            (None, _) => 0,
        }
    }

    pub fn as_slice(&self) -> &[u32] {
        self.ids.get_or_init(|| match &self.source {
            // A few rows of a long selection are cheaper to look up one by one.
            Source::Composed { inner, .. } if inner.ids.get().is_none() && self.len < inner.len / 8 => {
                (0..self.len).map(|row| self.get(row)).collect()
            }
            Source::Composed { inner, outer } => outer.look_up(inner.as_slice(), NO_ROW),
            Source::Listed | Source::Zeros => vec![0; self.len],
        })
    }

    /// `table[id]` for each id, and `missing` for [`NO_ROW`].
    pub fn look_up<T: Copy>(&self, table: &[T], missing: T) -> Vec<T> {
        let at = |table: &[T], id: u32| table.get(id as usize).copied().unwrap_or(missing);
        match (self.ids.get(), &self.source) {
            (None, Source::Zeros) => vec![at(table, 0); self.len],
            // Going through the short selection first leaves one pass over the long one.
            (None, Source::Composed { inner, outer }) if inner.len <= self.len => {
                outer.look_up(&inner.look_up(table, missing), missing)
            }
            _ => self.as_slice().iter().map(|&id| at(table, id)).collect(),
        }
    }
}

/// Applies one selection to many columns, so that columns which shared their row ids still do.
pub struct Taker {
    selection: Rc<RowIds>,
    composed: Vec<(Rc<RowIds>, Rc<RowIds>)>,
}

impl Taker {
    pub fn new(selection: Rc<RowIds>) -> Self {
        Self { selection, composed: Vec::new() }
    }

    pub fn selection(&self) -> &Rc<RowIds> {
        &self.selection
    }

    pub fn after(&mut self, earlier: Option<&Rc<RowIds>>) -> Rc<RowIds> {
        let Some(earlier) = earlier else { return self.selection.clone() };
        if let Some((_, composed)) = self.composed.iter().find(|(known, _)| Rc::ptr_eq(known, earlier)) {
            return composed.clone();
        }
        let composed = earlier.then(&self.selection);
        self.composed.push((earlier.clone(), composed.clone()));
        composed
    }
}
