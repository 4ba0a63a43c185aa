//! The plain kit from which the benchmark's levels are built: walls, props, trees and hills.

mod models;
mod piece;
mod textures;

pub use self::models::height;

/// Each file's name and contents. Models find their textures beside them.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let models = models::all().into_iter().map(|(name, it)| (format!("{name}.glb"), it.glb()));
    let textures = textures::ALL.iter().map(|it| (it.file.to_owned(), it.png()));
    models.chain(textures).collect()
}

/// From 0 to 1, and unrelated from one key to the next. `key` is words in single quotes and whole
/// numbers, with commas between. The benchmark's baselines depend on these very values.
pub fn scatter(key: std::fmt::Arguments) -> f64 {
    const CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    let mut bits = CRC.checksum(format!("({key})").as_bytes());
    for factor in [0x85EB_CA6B, 0xC2B2_AE35] {
        bits = (bits ^ bits >> 15).wrapping_mul(factor);
    }
    f64::from(bits) / 32_f64.exp2()
}

/// To so many places after the point, with halves going to the even digit.
pub fn rounded(value: f64, decimals: i32) -> f64 {
    let unit = 10_f64.powi(decimals);
    (value * unit).round_ties_even() / unit
}
