//! Statistical reports.
