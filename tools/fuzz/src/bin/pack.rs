//! The libFuzzer target for [`greybox_fuzz::pack`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| greybox_fuzz::pack(bytes));
