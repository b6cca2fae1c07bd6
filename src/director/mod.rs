//! The player model and quest offers.
