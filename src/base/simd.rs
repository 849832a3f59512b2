//! Vector instructions, chosen at run time so that one binary serves every machine.

/// Runs `work` as compiled for AVX2 where the processor has it, and otherwise as plain code. Only what is inlined into
/// `work` is compiled twice, so mark that `#[inline(always)]`. Both give the same bits, as nothing is fused or reordered.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(test)]
    if PLAIN.get() {
        return work();
    }
    pulp::Arch::new().dispatch(work)
}

#[cfg(test)]
thread_local!(static PLAIN: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

/// What `work` gives on this thread with vector instructions, once it is seen to give the same without.
#[cfg(test)]
#[track_caller]
pub fn same_as_its_plain_twin<T: PartialEq + std::fmt::Debug>(work: impl Fn() -> T) -> T {
    let [plain, vector] = [true, false].map(|is_plain| {
        PLAIN.set(is_plain);
        work()
    });
    assert_eq!(plain, vector);
    vector
}
