//! Values as text, the way Spark prints and parses them.
