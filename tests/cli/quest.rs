//! Tests of quest.
