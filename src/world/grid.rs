//! The map that both rule sets share.
