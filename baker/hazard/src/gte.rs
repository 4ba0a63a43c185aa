//! Which registers each GTE command reads, as sets with a bit for each register.

const fn span(first: u32, last: u32) -> u64 {
    (u64::MAX >> (63 - last)) & (u64::MAX << first)
}

const V0: u64 = span(0, 1);
const VECTORS: u64 = span(0, 5);
const COLOR: u64 = 1 << 6;
const IR0: u64 = 1 << 8;
/// Writing IRGB, register 28, sets IR1 to IR3.
const IR: u64 = span(9, 11) | 1 << 28;
/// Writing SXYP, register 15, shifts the whole queue.
const SCREEN_XY: u64 = span(12, 15);
const SCREEN_Z: u64 = span(16, 19);
const COLOR_QUEUE: u64 = span(20, 22);
const MAC: u64 = span(25, 27);
const ROTATION: u64 = span(32, 36);
const ROTATION_DIAGONAL: u64 = 1 << 32 | 1 << 34 | 1 << 36;
const TRANSLATION: u64 = span(37, 39);
const LIGHT_DIRECTIONS: u64 = span(40, 44);
const BACKGROUND: u64 = span(45, 47);
const LIGHT_COLORS: u64 = span(48, 52);
const FAR_COLOR: u64 = span(53, 55);
const PROJECTION: u64 = span(56, 60);
const ZSF3: u64 = 1 << 61;
const ZSF4: u64 = 1 << 62;

const PERSPECTIVE: u64 = ROTATION | TRANSLATION | PROJECTION;
const SHADING: u64 = BACKGROUND | LIGHT_COLORS | COLOR;
const LIGHTING: u64 = LIGHT_DIRECTIONS | SHADING;
const FOG: u64 = IR0 | FAR_COLOR | COLOR;

/// `None` if the GTE has no such command.
pub(crate) fn registers_read(command: u32) -> Option<u64> {
    Some(match command & 0x3F {
        0x01 => V0 | PERSPECTIVE | span(13, 15) | span(17, 19), // RTPS, which shifts the queues
        0x06 => SCREEN_XY,                                      // NCLIP
        0x0C => IR | ROTATION_DIAGONAL,                         // OP
        0x10 => FOG,                                            // DPCS
        0x11 | 0x29 => IR | FOG,                                // INTPL, DCPL
        0x12 => matrix_times_vector(command),                   // MVMVA
        0x13 => V0 | LIGHTING | FOG,                            // NCDS
        0x14 => IR | SHADING | FOG,                             // CDP
        0x16 => VECTORS | LIGHTING | FOG,                       // NCDT
        0x1B | 0x1E => V0 | LIGHTING,                           // NCCS, NCS
        0x1C => IR | SHADING,                                   // CC
        0x20 | 0x3F => VECTORS | LIGHTING,                      // NCT, NCCT
        0x28 => IR,                                             // SQR
        0x2A => COLOR_QUEUE | FOG,                              // DPCT
        0x2D => span(17, 19) | ZSF3,                            // AVSZ3
        0x2E => SCREEN_Z | ZSF4,                                // AVSZ4
        0x30 => VECTORS | PERSPECTIVE | 1 << 19,                // RTPT
        0x3D => IR0 | IR | COLOR,                               // GPF
        0x3E => IR0 | IR | COLOR | MAC,                         // GPL
        _ => return None,
    })
}

fn matrix_times_vector(command: u32) -> u64 {
    let choose = |shift: u32, sets: [u64; 4]| sets[(command >> shift & 3) as usize];
    choose(17, [ROTATION, LIGHT_DIRECTIONS, LIGHT_COLORS, ROTATION | COLOR | IR0])
        | choose(15, [V0, span(2, 3), span(4, 5), IR])
        | choose(13, [TRANSLATION, BACKGROUND, FAR_COLOR, 0])
}
