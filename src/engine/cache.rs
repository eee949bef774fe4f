//! Tables and stage results, kept under what they depend on for as long as requests keep using them.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use foldhash::HashMap;

use super::catalog::Loaded;
use super::digest::Digest;
use crate::Result;
use crate::data::Table;
use crate::exec::StageResult;
use crate::storage::Profile;

pub fn fingerprint(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// Each entry with whether the present request has used it.
pub struct Shelf<T>(RefCell<HashMap<u64, (Rc<T>, bool)>>);

#[derive(Default)]
pub struct Cache {
    pub views: Shelf<Loaded>,
    pub tables: Shelf<Table>,
    pub profiles: Shelf<Vec<Profile>>,
    pub stages: Shelf<StageResult>,
    pub digests: Shelf<Digest>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Shelf<T> {
    pub fn get_or(&self, key: u64, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        let known = self.0.borrow().get(&key).map(|(value, _)| value.clone());
        let value = known.map_or_else(|| make().map(Rc::new), Ok)?;
        self.0.borrow_mut().insert(key, (value.clone(), true));
        Ok(value)
    }

    pub fn clear(&mut self) {
        self.0.get_mut().clear();
    }

    fn drop_unused(&mut self) {
        self.0.get_mut().retain(|_, (_, is_used)| std::mem::take(is_used));
    }
}

impl Cache {
    /// A request that failed, say on a half-typed query, has not shown which files are no longer wanted.
    pub fn drop_unused(&mut self, succeeded: bool) {
        if succeeded {
            self.views.drop_unused();
        }
        self.tables.drop_unused();
        self.profiles.drop_unused();
        self.stages.drop_unused();
        self.digests.drop_unused();
    }
}
