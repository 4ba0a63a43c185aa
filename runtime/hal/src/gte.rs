//! The geometry coprocessor. Every wrapper carries the padding that its hazards need.
//!
//! Matrices, and the vectors that they turn into directions, have 12 fractional bits.

use core::arch::asm;

/// Data registers.
pub mod data {
    pub const VXY0: u32 = 0;
    pub const VZ0: u32 = 1;
    pub const VXY1: u32 = 2;
    pub const VZ1: u32 = 3;
    pub const RGBC: u32 = 6;
    pub const IR0: u32 = 8;
    pub const IR1: u32 = 9;
    pub const IR2: u32 = 10;
    pub const IR3: u32 = 11;
    pub const SXY0: u32 = 12;
    pub const SXY1: u32 = 13;
    pub const SXY2: u32 = 14;
    pub const SZ3: u32 = 19;
    pub const RGB2: u32 = 22;
    pub const MAC0: u32 = 24;
    pub const MAC1: u32 = 25;
    pub const MAC2: u32 = 26;
    pub const MAC3: u32 = 27;
    pub const LZCS: u32 = 30;
    pub const LZCR: u32 = 31;
}

/// The first of each group of control registers.
mod control {
    pub const ROTATION: u32 = 0;
    pub const TRANSLATION: u32 = 5;
    pub const LIGHT_DIRECTIONS: u32 = 8;
    pub const AMBIENT: u32 = 13;
    pub const LIGHT_COLORS: u32 = 16;
    pub const FAR_COLOR: u32 = 21;
    pub const SCREEN: u32 = 24;
    pub const DEPTH_CUE: u32 = 27;
}

/// Instruction words, which the assembler does not know.
pub mod command {
    const COP2: u32 = 0x4A00_0000;
    const SHIFT_12: u32 = 1 << 19;
    const NO_NEGATIVES: u32 = 1 << 10;
    const MVMVA: u32 = COP2 | 0x040_0012;
    const USE_LIGHT_DIRECTIONS: u32 = 1 << 17;
    const USE_LIGHT_COLORS: u32 = 2 << 17;
    const USE_SECOND_VECTOR: u32 = 1 << 15;
    const USE_RESULT: u32 = 3 << 15;
    const ADD_AMBIENT: u32 = 1 << 13;
    const ADD_NOTHING: u32 = 3 << 13;

    pub const RTPS: u32 = COP2 | 0x010_0001 | SHIFT_12;
    pub const RTPT: u32 = COP2 | 0x020_0030 | SHIFT_12;
    pub const NCLIP: u32 = COP2 | 0x140_0006;
    pub const NCCS: u32 = COP2 | 0x100_001B | SHIFT_12 | NO_NEGATIVES;
    pub const NCCT: u32 = COP2 | 0x110_003F | SHIFT_12 | NO_NEGATIVES;
    pub const DPCS: u32 = COP2 | 0x070_0010 | SHIFT_12;
    pub const GPF: u32 = COP2 | 0x190_003D | SHIFT_12;
    pub const DCPL: u32 = COP2 | 0x060_0029 | SHIFT_12;
    pub const INTPL: u32 = COP2 | 0x090_0011 | SHIFT_12;
    pub const TRANSFORM: u32 = MVMVA | SHIFT_12;
    pub const TRANSFORM_EXACTLY: u32 = MVMVA;
    pub const ROTATE: u32 = MVMVA | SHIFT_12 | ADD_NOTHING;
    pub const ROTATE_EXACTLY: u32 = MVMVA | ADD_NOTHING;
    pub const AIM_AT_LIGHTS: u32 = ROTATE | USE_LIGHT_DIRECTIONS;
    /// Of what the last command left in IR1 to IR3.
    pub const TRANSFORM_RESULT: u32 = TRANSFORM | USE_RESULT;
    /// The two light matrices as any others: one with the ambient light for its translation, and
    /// each on the second vector.
    pub const TRANSFORM_BY_DIRECTIONS: u32 = TRANSFORM | USE_LIGHT_DIRECTIONS | ADD_AMBIENT;
    pub const SECOND_BY_DIRECTIONS: u32 = AIM_AT_LIGHTS | USE_SECOND_VECTOR;
    pub const SECOND_EXACTLY_BY_DIRECTIONS: u32 =
        TRANSFORM_EXACTLY | USE_LIGHT_DIRECTIONS | USE_SECOND_VECTOR | ADD_AMBIENT;
    pub const SECOND_BY_COLORS: u32 = ROTATE | USE_LIGHT_COLORS | USE_SECOND_VECTOR;
}

/// Assembles `ctc2`, `cfc2` and the like, by finding the number of the register named `{gpr}`.
macro_rules! move_word {
    ($opcode:literal) => {
        concat!(
            ".set noat\n",
            ".set .Lgte_number, -1\n",
            ".irp n, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25\n",
            ".ifc {gpr},$\\n\n.set .Lgte_number, \\n\n.endif\n",
            ".endr\n",
            ".ifc {gpr},$zero\n.set .Lgte_number, 0\n.endif\n",
            ".ifc {gpr},$gp\n.set .Lgte_number, 28\n.endif\n",
            ".ifc {gpr},$fp\n.set .Lgte_number, 30\n.endif\n",
            ".ifc {gpr},$ra\n.set .Lgte_number, 31\n.endif\n",
            ".if .Lgte_number < 0\n.error \"no number is known for {gpr}\"\n.endif\n",
            ".word ",
            $opcode,
            " | (.Lgte_number << 16) | ({register} << 11)",
        )
    };
}

#[inline(always)]
pub fn write<const REGISTER: u32>(value: u32) {
    // SAFETY: changes nothing but a GTE register.
    unsafe {
        asm!(".set noat", "mtc2 {}, ${}", in(reg) value, const REGISTER, options(nomem, nostack))
    };
}

#[inline(always)]
pub fn read<const REGISTER: u32>() -> u32 {
    let value;
    // SAFETY: only reads a GTE register.
    unsafe {
        asm!(".set noat", "mfc2 {}, ${}", "nop", out(reg) value, const REGISTER, options(nomem, nostack))
    };
    value
}

#[inline(always)]
fn write_control<const FIRST: u32, const INDEX: u32>(value: u32) {
    // SAFETY: changes nothing but a GTE register.
    unsafe {
        asm!(move_word!("0x48C00000"), gpr = in(reg) value, register = const FIRST + INDEX, options(nomem, nostack));
    }
}

#[inline(always)]
pub fn run<const COMMAND: u32>() {
    // SAFETY: changes nothing but GTE registers.
    unsafe { asm!("nop", "nop", ".word {}", const COMMAND, options(nomem, nostack)) };
}

/// Nine 16-bit numbers, packed as the registers hold them.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Matrix([u32; 5]);

impl Matrix {
    #[inline(always)]
    pub fn from_rows([[a, b, c], [d, e, f], [g, h, i]]: [[i32; 3]; 3]) -> Self {
        Self([pair(a, b), pair(c, d), pair(e, f), pair(g, h), i as u32])
    }

    #[inline(always)]
    pub fn from_columns([[a, d, g], [b, e, h], [c, f, i]]: [[i32; 3]; 3]) -> Self {
        Self::from_rows([[a, b, c], [d, e, f], [g, h, i]])
    }

    #[inline(always)]
    pub fn column(&self, index: usize) -> [i32; 3] {
        let parts: &[i16; 10] = bytemuck::cast_ref(self);
        [0, 3, 6].map(|row| parts[row + index].into())
    }

    #[inline(always)]
    pub fn set_column(&mut self, index: usize, column: [i32; 3]) {
        let parts: &mut [i16; 10] = bytemuck::cast_mut(self);
        (0..3).for_each(|row| parts[3 * row + index] = column[row] as i16);
    }

    #[inline(always)]
    fn load<const FIRST: u32>(&self) {
        let [a, b, c, d, e] = self.0;
        load_three::<FIRST>([a as i32, b as i32, c as i32]);
        write_control::<FIRST, 3>(d);
        write_control::<FIRST, 4>(e);
    }
}

#[inline(always)]
fn load_three<const FIRST: u32>([a, b, c]: [i32; 3]) {
    write_control::<FIRST, 0>(a as u32);
    write_control::<FIRST, 1>(b as u32);
    write_control::<FIRST, 2>(c as u32);
}

/// Two 16-bit numbers in a word.
#[inline(always)]
pub fn pair(low: i32, high: i32) -> u32 {
    low as u32 & 0xFFFF | (high as u32) << 16
}

#[inline(always)]
pub fn set_rotation(matrix: &Matrix) {
    matrix.load::<{ control::ROTATION }>();
}

#[inline(always)]
pub fn set_translation(translation: [i32; 3]) {
    load_three::<{ control::TRANSLATION }>(translation);
}

/// A row for each light: the direction towards it.
#[inline(always)]
pub fn set_light_directions(matrix: &Matrix) {
    matrix.load::<{ control::LIGHT_DIRECTIONS }>();
}

/// A column for each light.
#[inline(always)]
pub fn set_light_colors(matrix: &Matrix) {
    matrix.load::<{ control::LIGHT_COLORS }>();
}

#[inline(always)]
pub fn set_ambient(ambient: [i32; 3]) {
    load_three::<{ control::AMBIENT }>(ambient);
}

/// A colour of the form `0x00BBGGRR` for [`set_far_color`]. It aims a fraction high, so that a
/// fade of 4,080 reaches the colour.
#[inline(always)]
pub fn far_color(color: u32) -> [i32; 3] {
    let channel = |shift: u32| ((color >> shift & 0xFF) << 4 | 0xF) as i32;
    [channel(0), channel(8), channel(16)]
}

/// What [`fade`] fades to.
#[inline(always)]
pub fn set_far_color(color: [i32; 3]) {
    load_three::<{ control::FAR_COLOR }>(color);
}

/// Points are projected to the nearest pixel, around `center`.
pub fn set_projection(center: [i32; 2], focal_length: i32) {
    let [x, y] = center.map(|pixels| pixels << 16 | 0x8000);
    load_three::<{ control::SCREEN }>([x, y, focal_length]);
}

/// Makes each projection leave the focal length over the depth in `MAC0`, with 16 fractional bits.
#[inline(always)]
pub fn expose_quotient() {
    write_control::<{ control::DEPTH_CUE }, 0>(1);
    write_control::<{ control::DEPTH_CUE }, 1>(0);
}

#[inline(always)]
pub fn set_vector([x, y, z]: [i32; 3]) {
    write::<{ data::VXY0 }>(pair(x, y));
    write::<{ data::VZ0 }>(z as u32);
}

/// Runs one of the matrix commands on the vector that is set.
#[inline(always)]
pub fn multiply<const COMMAND: u32>() -> [i32; 3] {
    run::<COMMAND>();
    let (x, y, z): (i32, i32, i32);
    // SAFETY: only reads GTE registers.
    unsafe {
        asm!(".set noat", "mfc2 {}, $25", "mfc2 {}, $26", "mfc2 {}, $27", "nop", out(reg) x, out(reg) y, out(reg) z, options(nomem, nostack));
    }
    [x, y, z]
}

/// The rotation times a vector of 16-bit numbers.
#[inline(always)]
pub fn rotate(vector: [i32; 3]) -> [i32; 3] {
    set_vector(vector);
    multiply::<{ command::ROTATE }>()
}

/// The rotation times a vector of 28-bit numbers, rounded down only once.
#[inline(always)]
pub fn rotate_long([x, y, z]: [i32; 3]) -> [i32; 3] {
    set_vector([x >> 12, y >> 12, z >> 12]);
    let high = multiply::<{ command::ROTATE_EXACTLY }>();
    let low = rotate([x & 0xFFF, y & 0xFFF, z & 0xFFF]);
    [high[0] + low[0], high[1] + low[1], high[2] + low[2]]
}

/// Twice the area of a triangle on the screen; positive if it runs clockwise.
#[inline(always)]
pub fn signed_area(a: u32, b: u32, c: u32) -> i32 {
    write::<{ data::SXY0 }>(a);
    write::<{ data::SXY1 }>(b);
    write::<{ data::SXY2 }>(c);
    run::<{ command::NCLIP }>();
    read::<{ data::MAC0 }>() as i32
}

/// `color`, `amount` 4,096ths of the way to the far colour. The top byte is kept.
#[inline(always)]
pub fn fade(color: u32, amount: u32) -> u32 {
    write::<{ data::RGBC }>(color);
    write::<{ data::IR0 }>(amount);
    run::<{ command::DPCS }>();
    read::<{ data::RGB2 }>()
}

/// Each channel of `color` times a factor with 12 fractional bits.
#[inline(always)]
pub fn modulate(color: u32, [red, green, blue]: [u32; 3]) -> u32 {
    write::<{ data::RGBC }>(color);
    write::<{ data::IR0 }>(0);
    write::<{ data::IR1 }>(red);
    write::<{ data::IR2 }>(green);
    write::<{ data::IR3 }>(blue);
    run::<{ command::DCPL }>();
    read::<{ data::RGB2 }>()
}

/// The leading zeros of a number that is not negative; the CPU has no instruction for it.
#[inline(always)]
pub fn leading_zeros(value: i32) -> i32 {
    write::<{ data::LZCS }>(value as u32);
    // SAFETY: only passes time, while the count settles.
    unsafe { asm!("nop", "nop", options(nomem, nostack)) };
    read::<{ data::LZCR }>() as i32
}
