//! Console only: empty on other targets.

#![cfg(target_os = "psx")]
#![no_std]
