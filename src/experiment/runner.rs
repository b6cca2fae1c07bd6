//! Runs cells on this machine, or says how long that would take.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Instant;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Cell, Plan, Store};
use crate::error::{Error, ErrorKind, Result};

/// How many conditions an estimate tries out. Their mean stands in for the rest.
const MAX_TRIALS: usize = 24;

/// Runs and saves `cells`, calling `on_saved` after each. If one fails, those under way are still finished.
pub(crate) fn run(
    plan: &Plan,
    cells: &[Cell],
    store: &Store,
    threads: usize,
    stop: &AtomicBool,
    on_saved: &(dyn Fn(&Cell) + Sync),
) -> Result<()> {
    // Every condition's first repeat comes first, so that a failing one shows early and the pace is even.
    let mut queue = cells.to_vec();
    queue.sort_by_key(|cell| cell.repeat);
    let next = AtomicUsize::new(0);
    let workers = threads.min(queue.len());
    let work = |worker: usize| -> Result<()> {
        // Each worker has its own thread pool, or a cell could steal other cells' work and spoil its own timing.
        let share = (threads + worker) / workers;
        let pool = pool(share)?;
        while let Some(cell) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, "Stopped."));
            }
            let start = Instant::now();
            let outcome = pool.install(|| plan.conditions[cell.condition].study.run(cell.seed, stop));
            let saved = outcome.and_then(|outcome| store.save(cell, outcome, start.elapsed().as_secs_f64(), share));
            if let Err(error) = saved {
                next.store(queue.len(), Ordering::Relaxed);
                return Err(Error::new(error.kind(), format!("{}: {error}", plan.describe(cell))));
            }
            on_saved(cell);
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let start = |worker| std::thread::Builder::new().spawn_scoped(scope, move || work(worker));
        let started: Vec<_> = (0..workers).map(start).collect();
        started.into_iter().try_for_each(|thread| {
            let thread = thread.map_err(|cause| no_threads(threads, cause))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// About how many seconds `cells` take on one thread.
pub(crate) fn estimate(plan: &Plan, cells: &[Cell]) -> Result<f64> {
    let by_condition: Vec<&[Cell]> = cells.chunk_by(|a, b| a.condition == b.condition).collect();
    let trials = by_condition.len().min(MAX_TRIALS);
    let pool = pool(1)?;
    let (mut seconds, mut covered) = (0.0, 0);
    for group in (0..trials).map(|trial| by_condition[trial * by_condition.len() / trials]) {
        let each = pool.install(|| plan.conditions[group[0].condition].study.estimate())?;
        seconds += each.as_secs_f64() * group.len() as f64;
        covered += group.len();
    }
    Ok(seconds * cells.len() as f64 / covered.max(1) as f64)
}

fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| no_threads(threads, cause))
}

fn no_threads(threads: usize, cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("cannot start {threads} threads: {cause}; lower --threads"))
}
