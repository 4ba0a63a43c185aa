//! The geometry coprocessor. Every wrapper carries the padding that its hazards need.
//!
//! Matrices, and the vectors that they turn into directions, have 12 fractional bits.

use core::arch::asm;

/// Data registers.
pub mod data {
    /// X and Y of the first vector, 16 bits each.
    pub const VXY0: u32 = 0;
    /// Z of the first vector.
    pub const VZ0: u32 = 1;
    /// X and Y of the second vector, 16 bits each.
    pub const VXY1: u32 = 2;
    /// Z of the second vector.
    pub const VZ1: u32 = 3;
    /// The colour to light or fade, with a GPU command in its top byte.
    pub const RGBC: u32 = 6;
    /// The share by which to blend, in 4,096ths.
    pub const IR0: u32 = 8;
    /// X or red of a result, saturated to 16 bits. Some commands also read it.
    pub const IR1: u32 = 9;
    /// Y or green of a result, saturated to 16 bits.
    pub const IR2: u32 = 10;
    /// Z or blue of a result, saturated to 16 bits.
    pub const IR3: u32 = 11;
    pub(super) const SXY0: u32 = 12;
    pub(super) const SXY1: u32 = 13;
    /// The place on the screen of the last point projected.
    pub const SXY2: u32 = 14;
    /// The depth of the last point projected.
    pub const SZ3: u32 = 19;
    /// The last colour worked out.
    pub const RGB2: u32 = 22;
    /// A command's scalar result, such as an area.
    pub const MAC0: u32 = 24;
    /// X of a result, in 32 bits.
    pub const MAC1: u32 = 25;
    pub(super) const MAC2: u32 = 26;
    pub(super) const MAC3: u32 = 27;
    pub(super) const LZCS: u32 = 30;
    pub(super) const LZCR: u32 = 31;
}

/// The first of each group of control registers.
mod control {
    pub(super) const ROTATION: u32 = 0;
    pub(super) const TRANSLATION: u32 = 5;
    pub(super) const LIGHT_DIRECTIONS: u32 = 8;
    pub(super) const AMBIENT: u32 = 13;
    pub(super) const LIGHT_COLORS: u32 = 16;
    pub(super) const FAR_COLOR: u32 = 21;
    pub(super) const SCREEN: u32 = 24;
    pub(super) const DEPTH_CUE: u32 = 27;
}

/// Instruction words, which the assembler does not know.
pub mod command {
    pub(super) const COP2: u32 = 0x4A00_0000;
    const SHIFT_12: u32 = 1 << 19;
    const NO_NEGATIVES: u32 = 1 << 10;
    const MVMVA: u32 = COP2 | 0x040_0012;
    const USE_LIGHT_DIRECTIONS: u32 = 1 << 17;
    const USE_LIGHT_COLORS: u32 = 2 << 17;
    const USE_SECOND_VECTOR: u32 = 1 << 15;
    const USE_RESULT: u32 = 3 << 15;
    const ADD_AMBIENT: u32 = 1 << 13;
    const ADD_NOTHING: u32 = 3 << 13;

    /// Transforms and projects the first vector.
    pub const RTPS: u32 = COP2 | 0x010_0001 | SHIFT_12;
    /// Transforms and projects all three vectors.
    pub const RTPT: u32 = COP2 | 0x020_0030 | SHIFT_12;
    /// Gives twice the signed area of the last three points on the screen.
    pub const NCLIP: u32 = COP2 | 0x140_0006;
    /// Lights a colour, with the first vector as its normal.
    pub const NCCS: u32 = COP2 | 0x100_001B | SHIFT_12 | NO_NEGATIVES;
    /// Lights a colour once for each of the three vectors.
    pub const NCCT: u32 = COP2 | 0x110_003F | SHIFT_12 | NO_NEGATIVES;
    /// Fades the colour towards the far colour, by IR0.
    pub const DPCS: u32 = COP2 | 0x070_0010 | SHIFT_12;
    /// Multiplies IR1 to IR3 by IR0.
    pub const GPF: u32 = COP2 | 0x190_003D | SHIFT_12;
    /// Multiplies the colour by IR1 to IR3, and then fades it by IR0.
    pub const DCPL: u32 = COP2 | 0x060_0029 | SHIFT_12;
    /// Blends IR1 to IR3 towards the far colour, by IR0.
    pub const INTPL: u32 = COP2 | 0x090_0011 | SHIFT_12;
    /// Rotates the first vector, and adds the translation.
    pub const TRANSFORM: u32 = MVMVA | SHIFT_12;
    /// As [`TRANSFORM`], keeping the product's 12 fractional bits.
    pub const TRANSFORM_EXACTLY: u32 = MVMVA;
    /// Rotates the first vector, without the translation.
    pub const ROTATE: u32 = MVMVA | SHIFT_12 | ADD_NOTHING;
    pub(super) const ROTATE_EXACTLY: u32 = MVMVA | ADD_NOTHING;
    /// The first vector's dot product with each light's direction.
    pub const AIM_AT_LIGHTS: u32 = ROTATE | USE_LIGHT_DIRECTIONS;
    /// As [`TRANSFORM`], for what the last command left in IR1 to IR3.
    pub const TRANSFORM_RESULT: u32 = TRANSFORM | USE_RESULT;
    /// As [`TRANSFORM`], with the lights' directions as the matrix and the ambient light as the
    /// translation. That lets the GTE hold a second transform.
    pub const TRANSFORM_BY_DIRECTIONS: u32 = TRANSFORM | USE_LIGHT_DIRECTIONS | ADD_AMBIENT;
    /// The matrix of the lights' directions times the second vector.
    pub const SECOND_BY_DIRECTIONS: u32 = AIM_AT_LIGHTS | USE_SECOND_VECTOR;
    /// The same plus the ambient light, keeping the product's 12 fractional bits.
    pub const SECOND_EXACTLY_BY_DIRECTIONS: u32 =
        TRANSFORM_EXACTLY | USE_LIGHT_DIRECTIONS | USE_SECOND_VECTOR | ADD_AMBIENT;
    /// The matrix of the lights' colours times the second vector.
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

/// Writes one of the [`data`] registers.
#[inline(always)]
pub fn write<const REGISTER: u32>(value: u32) {
    // SAFETY: changes nothing but a GTE register.
    unsafe {
        asm!(".set noat", "mtc2 {}, ${}", in(reg) value, const REGISTER, options(nomem, nostack))
    };
}

/// Reads one of the [`data`] registers, once the running command has ended.
#[inline(always)]
pub fn read<const REGISTER: u32>() -> u32 {
    let value;
    // SAFETY: only reads a GTE register.
    unsafe {
        asm!(".set noat", "mfc2 {}, ${}", "nop", out(reg) value, const REGISTER, options(nomem, nostack))
    };
    value
}

/// Like three calls of [`read`], with one wait for the values in place of three.
#[inline(always)]
pub fn read_three<const A: u32, const B: u32, const C: u32>() -> [u32; 3] {
    let (a, b, c);
    // SAFETY: only reads GTE registers.
    unsafe {
        asm!(
            ".set noat",
            "mfc2 {}, ${}",
            "mfc2 {}, ${}",
            "mfc2 {}, ${}",
            "nop",
            out(reg) a, const A, out(reg) b, const B, out(reg) c, const C,
            options(nomem, nostack),
        )
    };
    [a, b, c]
}

#[inline(always)]
fn write_control<const FIRST: u32, const INDEX: u32>(value: u32) {
    // SAFETY: changes nothing but a GTE register.
    unsafe {
        asm!(move_word!("0x48C00000"), gpr = in(reg) value, register = const FIRST + INDEX, options(nomem, nostack));
    }
}

/// Starts one of the [`command`]s. Any other instruction word fails to compile.
#[inline(always)]
pub fn run<const COMMAND: u32>() {
    const { assert!(COMMAND >> 25 == command::COP2 >> 25, "this is not a GTE command") };
    // SAFETY: a GTE command changes nothing but GTE registers.
    unsafe { asm!("nop", "nop", ".word {}", const COMMAND, options(nomem, nostack)) };
}

/// Nine 16-bit numbers, packed as the registers hold them.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Matrix([u32; 5]);

impl Matrix {
    /// Only the low 16 bits of each number count.
    #[inline(always)]
    pub fn from_rows([[a, b, c], [d, e, f], [g, h, i]]: [[i32; 3]; 3]) -> Self {
        Self([pair(a, b), pair(c, d), pair(e, f), pair(g, h), i as u32])
    }

    /// Each column is where an axis ends up.
    #[inline(always)]
    pub fn from_columns([[a, d, g], [b, e, h], [c, f, i]]: [[i32; 3]; 3]) -> Self {
        Self::from_rows([[a, b, c], [d, e, f], [g, h, i]])
    }

    /// The column for axis 0, 1 or 2.
    #[inline(always)]
    pub fn column(&self, index: usize) -> [i32; 3] {
        let parts: &[i16; 10] = bytemuck::cast_ref(self);
        [0, 3, 6].map(|row| parts[row + index].into())
    }

    /// Replaces the column for axis 0, 1 or 2.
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

/// The matrix that transforms and projections apply. It may also scale.
#[inline(always)]
pub fn set_rotation(matrix: &Matrix) {
    matrix.load::<{ control::ROTATION }>();
}

/// What is added to a vector after its rotation.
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

/// Red, green and blue, where 4,096 is full light.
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

/// Makes each projection leave `factor` times the focal length over the depth in `MAC0`, with 16
/// fractional bits. The factor has 15 bits.
#[inline(always)]
pub fn set_quotient_factor(factor: u32) {
    write_control::<{ control::DEPTH_CUE }, 0>(factor);
}

/// Sets what is added to the product that [`set_quotient_factor`] describes.
#[inline(always)]
pub fn set_quotient_offset(offset: u32) {
    write_control::<{ control::DEPTH_CUE }, 1>(offset);
}

/// Loads the first vector. Each number has 16 bits.
#[inline(always)]
pub fn set_vector([x, y, z]: [i32; 3]) {
    write::<{ data::VXY0 }>(pair(x, y));
    write::<{ data::VZ0 }>(z as u32);
}

/// Runs one of the matrix commands on the vector that is set.
#[inline(always)]
pub fn multiply<const COMMAND: u32>() -> [i32; 3] {
    run::<COMMAND>();
    product()
}

/// The vector that the last command has left in MAC1 to MAC3. It waits for the command to end.
#[inline(always)]
pub fn product() -> [i32; 3] {
    let (x, y, z): (i32, i32, i32);
    // SAFETY: only reads GTE registers.
    unsafe {
        asm!(
            ".set noat",
            "mfc2 {x}, ${mac1}",
            "mfc2 {y}, ${mac2}",
            "mfc2 {z}, ${mac3}",
            "nop",
            x = out(reg) x,
            y = out(reg) y,
            z = out(reg) z,
            mac1 = const data::MAC1,
            mac2 = const data::MAC2,
            mac3 = const data::MAC3,
            options(nomem, nostack),
        );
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
