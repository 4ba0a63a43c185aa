//! Plain facts of the PlayStation that the drivers, the game, the baker and the harness share.
//! Nothing here touches the hardware.

#![no_std]
#![forbid(unsafe_code)]

pub mod card;
pub mod checksum;
pub mod disc;
pub mod host_link;
pub mod pad;
pub mod sound;
pub mod timing;

/// Metres, seconds and plain factors: ±32,768 in steps of 1/65,536.
pub type Fixed = fixed::types::I16F16;
