//! Tests of sift.
