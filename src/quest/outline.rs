//! A quest as the published data set describes one.
