//! Stored tables, statistics, runtime filters, writes and EXPLAIN. Figures for the tables `o` and `u` were read from
//! Spark 4.3.0 on the same rows, unless a test says otherwise.

mod runtime_filters;
mod statistics;
mod storage;
mod support;
mod writes;
