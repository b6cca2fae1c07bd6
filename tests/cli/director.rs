//! Tests of director.
