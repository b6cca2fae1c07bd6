//! Plans, cells, resume and shards.
