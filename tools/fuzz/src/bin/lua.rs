//! The libFuzzer target for [`greybox_fuzz::lua`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| greybox_fuzz::lua(bytes));
