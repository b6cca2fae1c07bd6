//! The archetype language: finds and explains matches.
