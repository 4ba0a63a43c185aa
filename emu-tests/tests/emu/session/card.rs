//! Memory cards as the console's card manager sees them. This shares no code with the engine.

pub(crate) const FRAME: usize = 128;
pub(crate) const BLOCK: usize = 8192;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct File {
    pub name: String,
    /// The directory entries, then the blocks.
    pub entries: Vec<u8>,
    pub contents: Vec<u8>,
}

fn seal(frame: &mut [u8]) {
    frame[FRAME - 1] = frame[..FRAME - 1].iter().fold(0, |sum, byte| sum ^ byte);
}

/// A formatted card with another game's file in each of these blocks, which count from 1.
pub(crate) fn with_other_games(blocks: impl IntoIterator<Item = usize>) -> Vec<u8> {
    let mut card = vec![0; 16 * BLOCK];
    card[..2].copy_from_slice(b"MC");
    for (index, frame) in card.chunks_mut(FRAME).enumerate().take(36).skip(1) {
        frame[..4].copy_from_slice(if index < 16 { &[0xA0, 0, 0, 0] } else { &[0xFF; 4] });
        frame[8..10].fill(0xFF);
    }
    for block in blocks {
        let entry = &mut card[block * FRAME..];
        entry[..8].copy_from_slice(&[0x51, 0, 0, 0, 0, 0x20, 0, 0]);
        entry[10..26].copy_from_slice(format!("BASLUS-00594FF{block:02}").as_bytes());
        card[block * BLOCK..][..BLOCK].fill(block as u8);
    }
    card.chunks_mut(FRAME).take(36).for_each(seal);
    card
}

/// Panics unless the directory is sound.
#[track_caller]
pub(crate) fn files(card: &[u8]) -> Vec<File> {
    assert!(card.starts_with(b"MC"));
    let entry = |block: usize| &card[block * FRAME..][..FRAME];
    assert!((0..16).all(|block| entry(block).iter().fold(0, |sum, byte| sum ^ byte) == 0));
    let next = |&block: &usize| {
        let link = u16::from_le_bytes([entry(block)[8], entry(block)[9]]);
        (link != 0xFFFF).then(|| usize::from(link) + 1)
    };
    let file = |first: usize| {
        let blocks: Vec<_> = std::iter::successors(Some(first), next).take(16).collect();
        assert_eq!(entry(first)[4..8], ((blocks.len() * BLOCK) as u32).to_le_bytes());
        assert!(blocks.len() == 1 || entry(blocks[blocks.len() - 1])[0] == 0x53);
        File {
            name: String::from_utf8_lossy(&entry(first)[10..31]).trim_end_matches('\0').into(),
            entries: blocks.iter().flat_map(|&block| entry(block)).copied().collect(),
            contents: blocks.iter().flat_map(|&it| &card[it * BLOCK..][..BLOCK]).copied().collect(),
        }
    };
    (1..16).filter(|&block| entry(block)[0] == 0x51).map(file).collect()
}

#[track_caller]
pub(crate) fn other_games(card: &[u8]) -> Vec<File> {
    files(card).into_iter().filter(|file| file.name.contains("SLUS-00594")).collect()
}
