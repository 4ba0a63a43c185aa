//! Looks for a block of memory among a loaded library's global variables.

use std::ffi::c_void;
use std::path::Path;
use std::ptr::NonNull;

/// The one place in the writable segments of `library` that holds the same bytes as `copy`.
///
/// # Safety
/// `library` is loaded, `function` is in it, and none of its code is running.
#[cfg(target_os = "linux")]
pub(crate) unsafe fn find(
    library: &Path,
    function: *const c_void,
    copy: &[u8],
) -> Option<NonNull<[u8]>> {
    use goblin::elf::{Elf, program_header::PT_LOAD};

    const SAMPLE_BYTES: usize = 64;
    let sample_at = copy.iter().position(|&byte| byte != 0)?;
    let sample = copy.get(sample_at..sample_at + SAMPLE_BYTES)?;

    // SAFETY: the structure is all pointers, which may be null.
    let mut info: libc::Dl_info = unsafe { std::mem::zeroed() };
    // SAFETY: `info` is the structure that this fills.
    if unsafe { libc::dladdr(function, &mut info) } == 0 {
        return None;
    }
    let file = std::fs::read(library).ok()?;
    let mut segments = Elf::parse(&file).ok()?.program_headers;
    segments.retain(|segment| segment.p_type == PT_LOAD);
    let lowest = segments.iter().map(|segment| segment.p_vaddr).min()?;
    let mut places = segments.iter().filter(|segment| segment.is_write()).flat_map(|segment| {
        // SAFETY: the loader mapped the whole segment here, and by the caller's promise nothing
        // changes it.
        let globals = unsafe {
            let start = info.dli_fbase.cast::<u8>().add((segment.p_vaddr - lowest) as usize);
            std::slice::from_raw_parts(start, segment.p_memsz as usize)
        };
        memchr::memmem::find_iter(globals, sample)
            .filter_map(move |at| globals.get(at.checked_sub(sample_at)?..)?.get(..copy.len()))
            .filter(|candidate| *candidate == copy)
    });
    let place = places.next().filter(|_| places.next().is_none())?;
    Some(NonNull::from(place))
}

/// # Safety
/// None is needed: on this system nothing is ever found.
#[cfg(not(target_os = "linux"))]
pub(crate) unsafe fn find(_: &Path, _: *const c_void, _: &[u8]) -> Option<NonNull<[u8]>> {
    None
}
