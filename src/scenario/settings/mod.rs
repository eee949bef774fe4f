//! Spark's settings. One registry describes them; sliders, `SET`, validation and docs/settings.md derive from it.

pub mod keys;
mod registry;
mod resolve;
mod setting;
mod unmodelled;
mod value;

pub use registry::MAX_PARTITIONS;
pub use resolve::{BloomFilter, Codec, Settings};
pub use setting::{Group, Setting, Slider};
pub use unmodelled::{FIXED, Fixed};
pub use value::{Choice, Kind, SettingValue};

/// Every setting that Skewlab models, group by group.
pub fn all() -> &'static [Setting] {
    registry::SETTINGS
}

/// Keys are case-sensitive, as in Spark.
pub fn find(key: &str) -> Option<&'static Setting> {
    all().iter().find(|setting| setting.key == key)
}
