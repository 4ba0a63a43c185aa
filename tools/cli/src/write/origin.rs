//! Marks a converted file with what it was made from, since its format has no place for that.
//!
//! The mark is an extended attribute. Where the file system has none, files go unmarked.

use std::path::Path;

const ATTRIBUTE: &str = "user.greybox.origin";

/// It covers the contents, so a file that has been edited since no longer matches.
fn mark_of(input: &Path, contents: &[u8]) -> Vec<u8> {
    let input = input.canonicalize().unwrap_or_else(|_| input.to_owned());
    let mut hasher = blake3::Hasher::new();
    hasher.update(input.as_os_str().as_encoded_bytes()).update(contents);
    hasher.finalize().to_hex().as_bytes().into()
}

pub(crate) fn mark(file: &Path, input: &Path, contents: &[u8]) {
    // Without it, only replacing the file takes --force.
    let _ = xattr::set(file, ATTRIBUTE, &mark_of(input, contents));
}

/// Whether `file`, which holds `contents`, was converted from `input`. `None` if it has no mark.
pub(super) fn is_from(file: &Path, input: &Path, contents: &[u8]) -> Option<bool> {
    Some(xattr::get(file, ATTRIBUTE).ok()?? == mark_of(input, contents))
}
