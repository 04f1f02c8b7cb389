//! Helping a driver that draws on the CPU.

/// Makes glibc's allocator keep the memory that the driver frees after each frame. It would otherwise hand that back to the system
/// and fault it in again, and frames of many sprites would take about a fifth longer.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library cannot tune the allocator")]
pub(super) fn keep_freed_memory() {
    // Setting the first stops glibc from raising the second by itself, so that is set to the most that it would reach.
    for (parameter, bytes) in
        [(libc::M_TRIM_THRESHOLD, 256 << 20), (libc::M_MMAP_THRESHOLD, 32 << 20)]
    {
        // SAFETY: It takes no pointers, and sets the two numbers under the allocator's own lock.
        unsafe { libc::mallopt(parameter, bytes) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn keep_freed_memory() {}
