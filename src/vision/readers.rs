//! The threads that read tracks.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{LazyLock, Mutex};
use std::thread::JoinHandle;

/// Reading a track takes far more memory than what it is made from, so only so many bytes of them are read at once. Two always
/// are, or one that is long would leave every other core idle.
const READ_AT_ONCE: usize = 16 << 20;

/// A pool of its own, since the caller's may be all taken up with waiting for scans.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| ThreadPoolBuilder::new().build().expect("threads can be started"));

/// Does `work`, with whatever in it is parallel on these threads.
pub fn run<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    POOL.install(work)
}

/// What `read` makes of each of `all`, in order. Each takes so many `bytes` as a track.
pub fn read_each<A: Send, B: Send>(all: Vec<A>, bytes: impl Fn(&A) -> usize, read: impl Fn(A) -> B + Sync) -> Vec<B> {
    let lanes = (READ_AT_ONCE / all.iter().map(bytes).fold(1, usize::max)).max(2).min(all.len());
    let waiting = Mutex::new(all.into_iter().enumerate());
    let lane = |_| std::iter::from_fn(|| waiting.lock().ok()?.next()).map(|(nth, each)| (nth, read(each)));
    let mut done: Vec<(usize, B)> = run(|| (0..lanes).into_par_iter().flat_map_iter(lane).collect());
    done.sort_by_key(|each| each.0);
    done.into_iter().map(|each| each.1).collect()
}

/// Work that goes on while its owner does something else.
pub struct Meanwhile<T>(JoinHandle<T>);

impl<T: Send + 'static> Meanwhile<T> {
    pub fn begin(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(std::thread::spawn(work))
    }

    /// Never call it within [`run`], whose threads the work may need.
    pub fn wait(self) -> T {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    #[test]
    fn tracks_come_back_in_order_and_only_two_long_ones_are_read_at_once() {
        let (reading, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let read = |nth: u64| {
            most.fetch_max(reading.fetch_add(1, SeqCst) + 1, SeqCst);
            std::thread::sleep(std::time::Duration::from_millis(nth % 3));
            reading.fetch_sub(1, SeqCst);
            nth
        };
        assert_eq!(read_each((0..40).collect(), |_| READ_AT_ONCE, read), Vec::from_iter(0..40));
        assert!(most.into_inner() <= 2);
    }
}
