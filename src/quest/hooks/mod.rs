//! Quests that grow from what a history left unresolved.
