//! Tables: CSV, TSV, JSON Lines and spreadsheets.
