//! The binary, driven as users drive it. One test program, because each more costs a link.

mod compare;
mod director;
mod experiment;
mod export;
mod generate;
mod hooks;
mod play;
mod project;
mod quest;
mod sift;
mod support;
mod tuning;
