//! TIM: a picture and its palettes as they lie in VRAM.

use image::{GrayImage, Rgba, RgbaImage};

use crate::diagnostic::Diagnostic;
use crate::import::Indexed;
use crate::texture::{Converted, Depth, cutout_word};

pub(super) const MAGIC: [u8; 4] = [0x10, 0, 0, 0];
/// Of a pixel, by the mode in the header.
const BITS: [usize; 4] = [4, 8, 16, 24];
const HAS_PALETTE: u8 = 8;
const BLOCK_HEADER_BYTES: usize = 12;
const VRAM: [usize; 2] = [1024, 512];
const USUAL_PALETTE_POSITION: [u16; 2] = [0, 480];

pub(super) struct Tim {
    /// One of [`BITS`].
    bits: usize,
    palettes: Option<Block>,
    picture: Block,
}

/// A rectangle of VRAM.
struct Block {
    position: [u16; 2],
    height: usize,
    words: Vec<u16>,
}

impl Tim {
    fn new(depth: Depth, palette: Vec<u16>, words: Vec<u16>, height: u32) -> Self {
        let palettes = Block { position: USUAL_PALETTE_POSITION, height: 1, words: palette };
        Self {
            bits: (16 / depth.texels_in_word()) as usize,
            palettes: Some(palettes).filter(|it| !it.words.is_empty()),
            picture: Block { position: [0, 0], height: height as usize, words },
        }
    }

    pub(super) fn of_converted(picture: Converted, height: u32) -> Self {
        Self::new(picture.depth, picture.palette, picture.words, height)
    }

    /// With the image's own palette and indices. `None` if `depth` has no room for those in use.
    pub(super) fn of_indexed(image: &Indexed, depth: Option<Depth>) -> Option<Self> {
        let Indexed { palette, indices } = image;
        let used = usize::from(*indices.iter().max()?) + 1;
        // Many editors fill a palette up to 256 entries with one colour.
        let beyond_sixteen = palette.get(16..).unwrap_or_default();
        let is_filled =
            beyond_sixteen.len() != 1 && beyond_sixteen.windows(2).all(|it| it[0] == it[1]);
        // A row is whole words. More bits are better than padding, and so is padding than no palette.
        let suits_four = used <= 16 && is_filled && indices.width() % 4 != 2;
        let depth = depth.unwrap_or(if suits_four { Depth::Four } else { Depth::Eight });
        if used > depth.palette_entries() {
            return None;
        }
        let mut palette: Vec<_> = palette.iter().copied().map(cutout_word).collect();
        palette.resize(depth.palette_entries(), 0);
        let per_word = depth.texels_in_word() as usize;
        let word = |texels: &[u8]| {
            // Padding repeats the last texel.
            let padded = (0..per_word).map(|at| u16::from(texels[at.min(texels.len() - 1)]));
            padded.rev().fold(0, |word, index| word << (16 / per_word) | index)
        };
        let rows = indices.chunks(indices.width() as usize);
        let words = rows.flat_map(|row| row.chunks(per_word).map(word)).collect();
        Some(Self::new(depth, palette, words, indices.height()))
    }

    pub(super) fn read(file: &[u8]) -> Result<Self, Diagnostic> {
        let bad =
            |why: &str| Diagnostic::error(format!("this TIM file {why}")).cure("export it again");
        let Some(&[flags, _, _, _, ref rest @ ..]) = file.strip_prefix(&MAGIC) else {
            return Err(bad("does not start as one"));
        };
        let mut rest = rest;
        let mut next_block = || Block::read(&mut rest).ok_or_else(|| bad("is cut short, or empty"));
        let palettes = (flags & HAS_PALETTE != 0).then(&mut next_block).transpose()?;
        let picture = next_block()?;
        let bits = *BITS.get(usize::from(flags & 7)).ok_or_else(|| bad("mixes depths"))?;
        let tim = Self { bits, palettes, picture };
        if bits <= 8 && tim.palettes.is_none() {
            return Err(bad("has no palette"));
        }
        if tim.size()[0] == 0 {
            return Err(bad("has no pixels"));
        }
        Ok(tim)
    }

    pub(super) fn has_depth(&self, depth: Depth) -> bool {
        self.bits * depth.texels_in_word() as usize == 16
    }

    /// The positions are in VRAM, and take the place of its own.
    pub(super) fn write(
        &self,
        position: Option<[u16; 2]>,
        palette_position: Option<[u16; 2]>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mode = BITS.iter().take_while(|&&bits| bits != self.bits).count() as u8;
        let flags = mode | if self.palettes.is_some() { HAS_PALETTE } else { 0 };
        let mut file = [MAGIC, [flags, 0, 0, 0]].concat();
        if let Some(palettes) = &self.palettes {
            if palette_position.is_some_and(|[x, _]| !x.is_multiple_of(16)) {
                let problem = Diagnostic::error("a palette's x must be a multiple of 16");
                return Err(problem.cure("change --palette-at"));
            }
            file.extend(palettes.write("palette", palette_position)?);
        }
        file.extend(self.picture.write("picture", position)?);
        Ok(file)
    }

    fn size(&self) -> [u32; 2] {
        [self.picture.width() * 16 / self.bits, self.picture.height].map(|it| it as u32)
    }

    fn byte(&self, at: usize, y: u32) -> u8 {
        self.picture.words[y as usize * self.picture.width() + at / 2].to_le_bytes()[at % 2]
    }

    /// How many palettes it has besides the first.
    pub(super) fn other_palettes(&self) -> usize {
        let palettes = self.palettes.as_ref().filter(|_| self.bits <= 8);
        palettes.map_or(0, |it| it.words.len().div_ceil(1 << self.bits) - 1)
    }

    /// With its first palette.
    pub(super) fn indexed(&self) -> Option<Indexed> {
        let palettes = self.palettes.as_ref().filter(|_| self.bits <= 8)?;
        let entry = |index| color(palettes.words.get(index).copied().unwrap_or(0));
        let [width, height] = self.size();
        let indices = GrayImage::from_fn(width, height, |x, y| match self.bits {
            4 => [self.byte(x as usize / 2, y) >> (x % 2 * 4) & 15].into(),
            _ => [self.byte(x as usize, y)].into(),
        });
        Some(Indexed { palette: (0..1 << self.bits).map(entry).collect(), indices })
    }

    pub(super) fn pixels(&self) -> RgbaImage {
        let (indexed, [width, height]) = (self.indexed(), self.size());
        RgbaImage::from_fn(width, height, |x, y| {
            let byte = |index| self.byte(x as usize * self.bits / 8 + index, y);
            match &indexed {
                Some(it) => it.palette[usize::from(it.indices[(x, y)][0])],
                None if self.bits == 16 => color(u16::from_le_bytes([byte(0), byte(1)])),
                None => Rgba([byte(0), byte(1), byte(2), 255]),
            }
        })
    }
}

impl Block {
    fn width(&self) -> usize {
        self.words.len() / self.height
    }

    fn read(rest: &mut &[u8]) -> Option<Self> {
        let header = rest.split_off(..BLOCK_HEADER_BYTES)?;
        // The block's stated length is wrong in many files, and the size says the same.
        let [x, y, width, height] =
            [4, 6, 8, 10].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let height = usize::from(height);
        let bytes =
            rest.split_off(..2 * usize::from(width) * height).filter(|it| !it.is_empty())?;
        let words = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        Some(Self { position: [x, y], height, words })
    }

    fn write(&self, what: &str, position: Option<[u16; 2]>) -> Result<Vec<u8>, Diagnostic> {
        let ([x, y], width, height) =
            (position.unwrap_or(self.position), self.width(), self.height);
        if usize::from(x) + width > VRAM[0] || usize::from(y) + height > VRAM[1] {
            let message =
                format!("the {what}, {width}x{height} words at {x},{y}, is out of range of VRAM");
            let cure =
                "VRAM is 1024x512 words; use a smaller picture, fewer --bits, or another place";
            return Err(Diagnostic::error(message).cure(cure));
        }
        let mut block = ((BLOCK_HEADER_BYTES + 2 * self.words.len()) as u32).to_le_bytes().to_vec();
        let rectangle = [x, y, width as u16, height as u16];
        block.extend(rectangle.iter().chain(&self.words).flat_map(|word| word.to_le_bytes()));
        Ok(block)
    }
}

/// The GPU skips a word of 0.
fn color(word: u16) -> Rgba<u8> {
    let [red, green, blue] =
        [0, 5, 10].map(|shift| ((u32::from(word >> shift & 31) * 255 + 15) / 31) as u8);
    Rgba([red, green, blue, if word == 0 { 0 } else { 255 }])
}
