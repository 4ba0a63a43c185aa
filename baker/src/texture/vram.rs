//! The GPU's rules for where texels and palettes may lie, and a packer that keeps them.

use std::cmp::Reverse;

use glam::UVec2;

/// A page's side in texels, at any depth.
pub(crate) const PAGE_TEXELS: u32 = 256;
/// Pages start at multiples of this many words.
const PAGE_STEP: u32 = 64;
const PALETTE_STEP: u32 = 16;
/// The frame buffers are this wide, at the left edge.
const SCREEN_WIDTH: u32 = 320;

/// No block crosses from one of these to another: the pages, and the strips below the frame buffers.
const FREE: [VramRect; 4] = [
    VramRect { x: SCREEN_WIDTH, y: 0, width: 1024 - SCREEN_WIDTH, height: 256 },
    VramRect { x: SCREEN_WIDTH, y: 256, width: 1024 - SCREEN_WIDTH, height: 256 },
    VramRect { x: 0, y: 240, width: SCREEN_WIDTH, height: 16 },
    VramRect { x: 0, y: 496, width: SCREEN_WIDTH, height: 16 },
];

pub(crate) fn capacity_words() -> u32 {
    FREE.iter().map(|rect| rect.width * rect.height).sum()
}

/// The bits of a texel. They are in the order of the texture-page word's field.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Depth {
    /// An index into a palette of 16 colours.
    Four,
    /// An index into a palette of 256 colours.
    Eight,
    /// The colour itself, with no palette.
    Fifteen,
}

impl Depth {
    /// 4, 8 or 15.
    pub fn bits(self) -> u32 {
        [4, 8, 15][self as usize]
    }

    pub(crate) fn texels_in_word(self) -> u32 {
        16 / self.bits()
    }

    pub(crate) fn palette_entries(self) -> usize {
        [16, 256, 0][self as usize]
    }
}

/// A rectangle of VRAM, which is 1,024 words of 16 bits across and 512 rows down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct VramRect {
    /// Its left edge, in words.
    pub x: u32,
    /// Its top row.
    pub y: u32,
    /// In words, each of which may hold several texels.
    pub width: u32,
    /// In rows.
    pub height: u32,
}

impl VramRect {
    fn right(self) -> u32 {
        self.x + self.width
    }

    fn bottom(self) -> u32 {
        self.y + self.height
    }

    /// Whether they share a word. Meeting at an edge does not count.
    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// Whether all of `other` is inside it.
    pub fn contains(self, other: Self) -> bool {
        self.x <= other.x
            && self.y <= other.y
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    /// The largest rectangles on each side of `hole`, which must overlap this one.
    fn around(self, hole: Self) -> impl Iterator<Item = Self> {
        [
            Self { width: hole.x.saturating_sub(self.x), ..self },
            Self { height: hole.y.saturating_sub(self.y), ..self },
            Self { x: hole.right(), width: self.right().saturating_sub(hole.right()), ..self },
            Self { y: hole.bottom(), height: self.bottom().saturating_sub(hole.bottom()), ..self },
        ]
        .into_iter()
        .filter(|rect| rect.width > 0 && rect.height > 0)
    }

    /// The word that names a palette lying here.
    pub(super) fn palette_word(self) -> u16 {
        ((self.x / PALETTE_STEP) | self.y << 6) as u16
    }
}

/// Something to place. Sizes are in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    pub size: UVec2,
    /// Within its page.
    align: UVec2,
    /// `None` for a palette, which needs no page.
    depth: Option<Depth>,
}

impl Block {
    /// `size` and `align` are in texels.
    pub fn texture(size: UVec2, align: UVec2, depth: Depth) -> Self {
        let [mut size, align] =
            [size, align].map(|it| it.with_x(it.x.div_ceil(depth.texels_in_word())));
        // DMA moves two words at a time.
        size.x += size.element_product() % 2;
        Self { size, align, depth: Some(depth) }
    }

    pub fn palette(depth: Depth) -> Self {
        let size = UVec2::new(depth.palette_entries() as u32, 1);
        Self { size, align: UVec2::new(PALETTE_STEP, 1), depth: None }
    }

    pub fn words(&self) -> u32 {
        self.size.element_product()
    }

    /// The left edge of a page from which the block can be drawn if it lies at `x`.
    fn page_x(&self, x: u32) -> Option<u32> {
        let width = self.depth.map_or(1024, |depth| PAGE_TEXELS / depth.texels_in_word());
        // Wide pages overlap. Preferring the same ones lets neighbours draw without a page change.
        let shared = x - x.saturating_sub(SCREEN_WIDTH) % width;
        [shared, x - x % PAGE_STEP].into_iter().find(|&page| {
            page % PAGE_STEP == 0
                && (x - page).is_multiple_of(self.align.x)
                && x - page + self.size.x <= width
        })
    }

    /// The texture-page word, with blend mode 0, and the block's origin in texels within that page.
    pub fn page(&self, at: VramRect) -> Option<(u16, UVec2)> {
        let (depth, page_x) = (self.depth?, self.page_x(at.x)?);
        let word = (page_x / PAGE_STEP) | (at.y / PAGE_TEXELS) << 4 | (depth as u32) << 7;
        let origin = UVec2::new((at.x - page_x) * depth.texels_in_word(), at.y % PAGE_TEXELS);
        Some((word as u16, origin))
    }

    fn first_place_in(&self, free: VramRect) -> Option<VramRect> {
        let nearest = free.x.next_multiple_of(self.align.x.min(PAGE_STEP));
        let x = [nearest, free.x.next_multiple_of(PAGE_STEP)]
            .into_iter()
            .find(|&x| self.page_x(x).is_some())?;
        let y = free.y.next_multiple_of(self.align.y);
        Some(VramRect { x, y, width: self.size.x, height: self.size.y })
            .filter(|&place| free.contains(place))
    }
}

/// A place for each block, by the maximal-rectangles method, or `None` if they do not all fit.
pub(crate) fn pack(blocks: &[Block]) -> Option<Vec<VramRect>> {
    if blocks.iter().map(|block| u64::from(block.words())).sum::<u64>()
        > u64::from(capacity_words())
    {
        return None;
    }
    let mut order: Vec<_> = blocks.iter().enumerate().collect();
    order.sort_by_key(|(_, block)| Reverse((block.size.y, block.size.x, block.align.to_array())));
    let mut free = FREE.to_vec();
    let mut places = vec![FREE[0]; blocks.len()];
    for (index, block) in order {
        // Palettes fill the strips first, and textures fill one page after another.
        let place =
            free.iter().filter_map(|&free| block.first_place_in(free)).min_by_key(|at| {
                let unsuited = (at.x < SCREEN_WIDTH) == block.depth.is_some();
                (unsuited, at.x / PAGE_STEP, at.y, at.x)
            })?;
        let cut: Vec<_> = free.extract_if(.., |free| free.overlaps(place)).collect();
        for piece in cut.into_iter().flat_map(|free| free.around(place)) {
            if !free.iter().any(|free| free.contains(piece)) {
                free.retain(|&free| !piece.contains(free));
                free.push(piece);
            }
        }
        places[index] = place;
    }
    Some(places)
}
