//! The libFuzzer target for [`greybox_fuzz::inspect`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| greybox_fuzz::inspect(bytes));
