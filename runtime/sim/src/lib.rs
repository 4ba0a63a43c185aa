//! Hardware-free game logic.

#![no_std]
#![forbid(unsafe_code)]
