//! How long each GTE command takes to read its registers. A write does not wait for that.
//!
//! The figures are those that psx-spx publishes, from one SCPH-5501: the instructions that must
//! lie between the command and a write to the register.

use crate::gte::registers_read;

/// The figures varied by this much from one measurement to the next.
const MARGIN: u32 = 2;

// The first register of each group.
const VECTORS: u32 = 0;
const COLOR: u32 = 6;
const IR0: u32 = 8;
const IR1: u32 = 9;
const SCREEN_XY: u32 = 12;
const COLOR_QUEUE: u32 = 20;
const ROTATION: u32 = 32;
const TRANSLATION: u32 = 37;
const LIGHT_DIRECTIONS: u32 = 40;
const BACKGROUND: u32 = 45;
const LIGHT_COLORS: u32 = 48;
const FAR_COLOR: u32 = 53;
const PROJECTION: u32 = 56;

/// Registers that write others too: SXYP shifts the queue, and IRGB sets IR1 to IR3.
const ALIASES: [(u32, u32); 2] = [(15, SCREEN_XY), (28, IR1)];

/// The set of registers that `command` may have yet to read, `between` instructions after it.
pub(crate) fn unread_after(command: u32, between: u32) -> u64 {
    let mut unread = 0;
    for &(first, delays) in delays(command) {
        for (register, &delay) in (first..).zip(delays) {
            unread |= u64::from(delay > 0 && between < delay + MARGIN) << register;
        }
    }
    // A figure of 0 is steady, except in the commands that work on three vectors.
    if matches!(command & 0x3F, 0x16 | 0x20 | 0x2A | 0x30 | 0x3F) && between < MARGIN {
        unread = u64::MAX;
    }
    for (alias, first) in ALIASES {
        unread |= u64::from(unread >> first & 0b111 != 0) << alias;
    }
    unread & registers_read(command).unwrap_or(0)
}

/// For each group, its first register and a figure for each of its registers. The rest have 0.
fn delays(command: u32) -> &'static [(u32, &'static [u32])] {
    match command & 0x3F {
        // RTPS
        0x01 => &[(PROJECTION, &[1, 0, 1, 4, 3])],
        // NCLIP
        0x06 => &[(SCREEN_XY, &[0, 1, 1])],
        // OP
        0x0C => &[(IR1, &[0, 1, 0])],
        // DPCS
        0x10 => &[(IR0, &[1])],
        // INTPL
        0x11 => &[(IR0, &[1, 0, 1, 0])],
        // MVMVA. Three of its forms were measured, and each choice gets the worst of its kind.
        0x12 => &[
            (VECTORS, &[0, 2, 0, 2, 0, 2]),
            (IR1, &[1, 0, 1]),
            (LIGHT_DIRECTIONS, &[1; 5]),
            (LIGHT_COLORS, &[1; 5]),
        ],
        // NCDS, NCCS and NCS, which differ only in what they do not read.
        0x13 | 0x1B | 0x1E => &[
            (VECTORS, &[0, 1]),
            (COLOR, &[3]),
            (BACKGROUND, &[0, 2, 1]),
            (LIGHT_COLORS, &[2, 1, 1, 2, 3]),
            (FAR_COLOR, &[2, 3, 4]),
        ],
        // CDP
        0x14 => &[
            (COLOR, &[1]),
            (IR0, &[2, 2, 3, 2]),
            (LIGHT_COLORS, &[0, 0, 0, 1, 0]),
            (FAR_COLOR, &[0, 2, 0]),
        ],
        // NCDT
        0x16 => &[
            (VECTORS, &[0, 0, 0, 1, 3, 4]),
            (COLOR, &[15]),
            (LIGHT_DIRECTIONS, &[1, 0, 3, 2, 2]),
            (BACKGROUND, &[7, 7, 7]),
            (LIGHT_COLORS, &[5, 4, 7, 7, 5]),
            (FAR_COLOR, &[13, 14, 14]),
        ],
        // CC
        0x1C => &[(IR1, &[1, 2, 2]), (LIGHT_COLORS, &[0, 0, 0, 1, 0])],
        // NCT
        0x20 => &[
            (VECTORS, &[0, 2, 0, 1, 1, 3]),
            (LIGHT_DIRECTIONS, &[0, 0, 3, 0, 0]),
            (BACKGROUND, &[8, 9, 9]),
            (LIGHT_COLORS, &[6, 3, 8, 8, 6]),
        ],
        // SQR
        0x28 => &[(IR1, &[0, 0, 1])],
        // DCPL
        0x29 => &[(IR1, &[1, 0, 1])],
        // DPCT
        0x2A => &[(IR0, &[4]), (COLOR_QUEUE, &[4, 4, 0]), (FAR_COLOR, &[1, 2, 3])],
        // RTPT
        0x30 => &[
            (VECTORS, &[0, 0, 3, 0, 2, 0]),
            (ROTATION, &[2, 4, 4, 0, 0]),
            (TRANSLATION, &[1, 4, 1]),
            (PROJECTION, &[5, 4, 5, 7, 6]),
        ],
        // NCCT
        0x3F => &[
            (VECTORS, &[0, 2, 0, 1, 3, 3]),
            (COLOR, &[12]),
            (LIGHT_DIRECTIONS, &[1, 0, 3, 1, 1]),
            (BACKGROUND, &[9, 6, 9]),
            (LIGHT_COLORS, &[5, 3, 8, 7, 5]),
        ],
        _ => &[],
    }
}
