//! Saves on a card that loses its power, wears out or is pulled.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use greybox_console::card::{FRAME_BYTES, Fault, Frame, Transfer};
use greybox_saves::files::{Bus, Refusal, Result, SaveFiles, Slot};
use greybox_saves::records::{MOST_BYTES, SaveSettings, capacity};
use proptest::prelude::*;

const BLOCK_FRAMES: usize = 64;

#[derive(Clone)]
struct Card {
    frames: Vec<Frame>,
    is_new: bool,
    /// The write after these is the power cut, and the card answers no more.
    writes_left: usize,
    /// How many bytes of that write land.
    torn_bytes: usize,
    is_dead: bool,
    /// A frame that keeps nothing.
    worn: Option<usize>,
}

impl Bus for &mut Card {
    async fn transfer(
        &mut self,
        transfer: Transfer,
        data: &mut Frame,
    ) -> std::result::Result<(), Fault> {
        let (card, index) = (&mut **self, usize::from(transfer.frame));
        if card.is_dead {
            return Err(Fault::NoAnswer);
        } else if card.is_new && !transfer.accept_new {
            return Err(Fault::NewCard);
        } else if !transfer.write {
            *data = card.frames[index];
        } else if card.writes_left == 0 {
            card.frames[index][..card.torn_bytes].copy_from_slice(&data[..card.torn_bytes]);
            card.is_dead = true;
            return Err(Fault::NoAnswer);
        } else {
            (card.writes_left, card.is_new) = (card.writes_left - 1, false);
            if card.worn != Some(index) {
                card.frames[index] = *data;
            }
        }
        Ok(())
    }
}

fn finish<T>(future: impl Future<Output = T>) -> T {
    let Poll::Ready(result) = pin!(future).poll(&mut Context::from_waker(Waker::noop())) else {
        panic!("this card never keeps anyone waiting");
    };
    result
}

fn settings(game: u8, blocks: u16) -> SaveSettings {
    SaveSettings { prefix: [game; 12], blocks, version: 1, cover: [[game; FRAME_BYTES]; 4] }
}

fn slot(name: &str) -> Slot {
    Slot::new(name.as_bytes()).unwrap()
}

impl Card {
    fn formatted() -> Self {
        let frames = vec![[0xEE; FRAME_BYTES]; 16 * BLOCK_FRAMES];
        let mut card = Self {
            frames,
            is_new: true,
            writes_left: !0,
            torn_bytes: 0,
            is_dead: false,
            worn: None,
        };
        card.session(&settings(b'A', 1), |saves| finish(saves.format())).unwrap();
        card
    }

    /// From switching the console on to switching it off.
    fn session<T>(
        &mut self,
        settings: &SaveSettings,
        play: impl FnOnce(&mut SaveFiles<&mut Card>) -> T,
    ) -> T {
        self.is_new = true;
        let result = play(&mut SaveFiles::new(self, settings));
        (self.is_dead, self.writes_left) = (false, !0);
        result
    }

    /// Deletes the save if there is no `data`.
    fn change(&mut self, settings: &SaveSettings, name: &str, data: Option<&[u8]>) -> Result<()> {
        self.session(settings, |saves| match data {
            Some(data) => finish(saves.write(slot(name), data)),
            None => finish(saves.delete(slot(name))),
        })
    }

    fn read(&mut self, settings: &SaveSettings, name: &str) -> Result<Vec<u8>> {
        let mut buffer = [0; MOST_BYTES];
        let found = self.session(settings, |saves| finish(saves.read(slot(name), &mut buffer)))?;
        Ok(buffer[..found.bytes].to_vec())
    }

    fn is_older(&mut self, settings: &SaveSettings, name: &str) -> bool {
        self.session(settings, |saves| finish(saves.read(slot(name), &mut []))).unwrap().is_older
    }

    fn blocks_in_use(&self) -> usize {
        self.frames[1..16].iter().filter(|entry| entry[0] & 0xF0 == 0x50).count()
    }

    /// The directory entries and blocks of the game whose names start with `game`.
    fn belongings(&self, game: u8) -> Vec<&[Frame]> {
        let blocks = (1..16).filter(|&block| self.frames[block][10] == game);
        let parts =
            |it: usize| [&self.frames[it..=it], &self.frames[it * BLOCK_FRAMES..][..BLOCK_FRAMES]];
        blocks.flat_map(parts).collect()
    }

    /// With other games' files in blocks 1, 3 and 4.
    fn shared() -> Self {
        let mut card = Self::formatted();
        for (game, name) in [(b'O', "a"), (b'X', "gap"), (b'O', "b"), (b'O', "c")] {
            card.change(&settings(game, 1), name, Some(name.as_bytes())).unwrap();
        }
        card.change(&settings(b'X', 1), "gap", None).unwrap();
        card
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_power_cut_at_any_write_leaves_the_old_save_or_the_new(
        blocks in 1..=2_u16,
        lengths in prop::collection::vec(prop::option::weighted(0.8, 0..700_usize), 1..5),
        torn_bytes in prop_oneof![Just(0), 1..FRAME_BYTES],
    ) {
        let (mut card, ours) = (Card::shared(), settings(b'G', blocks));
        let (pristine, mut old) = (card.clone(), None);
        for (length, fill) in lengths.into_iter().zip(1..) {
            let new = length.map(|length| vec![fill; length]);
            for writes_left in 0.. {
                let mut cut = Card { writes_left, torn_bytes, ..card.clone() };
                let outcome = cut.change(&ours, "hero", new.as_deref());
                let found = cut.read(&ours, "hero");
                let is = |save: &Option<Vec<u8>>| found == save.clone().ok_or(Refusal::Missing);
                prop_assert!(is(&new) || outcome.is_err() && is(&old), "{found:?} at {writes_left}");
                prop_assert!(cut.belongings(b'O') == pristine.belongings(b'O'));
                if outcome != Err(Refusal::NoCard) {
                    card = cut;
                    break;
                }
                // And the card is still of use.
                prop_assert_eq!(cut.change(&ours, "hero", Some(b"again")), Ok(()));
                prop_assert_eq!(cut.read(&ours, "hero"), Ok(b"again".to_vec()));
            }
            old = new;
        }
    }

    #[test]
    fn a_scrambled_directory_never_costs_another_game_its_file(
        damage in prop::collection::vec((5..16_usize, 0..12_usize, any::<u8>()), 1..12),
    ) {
        let (mut card, ours) = (Card::shared(), settings(b'G', 2));
        card.change(&ours, "hero", Some(b"first")).unwrap();
        let pristine = card.clone();
        for (entry, at, byte) in damage {
            let entry = &mut card.frames[entry];
            let byte = if at == 8 { byte % 16 } else { byte & !1 };
            entry[FRAME_BYTES - 1] ^= std::mem::replace(&mut entry[at], byte) ^ byte;
        }
        for data in [Some(&[7; 5000][..]), None, Some(b"last")] {
            let _ = card.change(&ours, "hero", data);
            prop_assert!(card.belongings(b'O') == pristine.belongings(b'O'));
        }
    }
}

#[test]
fn the_largest_saves_fill_a_card_and_no_more() {
    for (blocks, files) in [(1, 15), (2, 7), (3, 5)] {
        let (mut card, ours) = (Card::formatted(), settings(b'G', blocks));
        let data = |index: u8| vec![index; capacity(blocks.into())];
        for index in (0..files).chain([0]) {
            assert_eq!(card.change(&ours, &index.to_string(), Some(&data(index))), Ok(()));
        }
        assert_eq!(card.change(&ours, "more", Some(b"")), Err(Refusal::Full));
        (0..files).for_each(|it| assert_eq!(card.read(&ours, &it.to_string()), Ok(data(it))));
    }
}

#[test]
fn a_damaged_save_gives_way_to_the_one_before() {
    let (mut card, ours) = (Card::formatted(), settings(b'G', 1));
    for (data, expected) in
        [(&b"second"[..], Ok(b"first".to_vec())), (b"first", Err(Refusal::Damaged))]
    {
        if data == b"second" {
            card.change(&ours, "a", Some(b"first")).unwrap();
            card.change(&ours, "a", Some(data)).unwrap();
        }
        card.frames.iter_mut().find(|frame| frame.starts_with(data)).unwrap()[1] ^= 4;
        assert_eq!(card.read(&ours, "a"), expected);
    }
    assert_eq!(card.change(&ours, "a", Some(b"third")), Ok(()));
    assert_eq!(card.read(&ours, "a"), Ok(b"third".to_vec()));
}

#[test]
fn a_read_says_whether_a_later_save_is_damaged() {
    let (mut card, ours) = (Card::formatted(), settings(b'G', 1));
    let header_of = |save: u8| BLOCK_FRAMES + [34, 4][usize::from(save % 2)];
    for save in 1..=6 {
        card.change(&ours, "a", Some(&[save; FRAME_BYTES])).unwrap();
        assert!(!card.is_older(&ours, "a"));
        let (newest, other) = (header_of(save), header_of(save - 1));
        let damaged = |frame: usize, damage: &dyn Fn(&mut Frame)| {
            let mut card = card.clone();
            damage(&mut card.frames[frame]);
            (card.read(&ours, "a").unwrap()[0], card.is_older(&ours, "a"))
        };
        // Each bit of a header, and the same bits of the data.
        for bit in 0..24 * 8 {
            let flip = |frame: &mut Frame| frame[bit / 8] ^= 1 << (bit % 8);
            for part in [0, 1] {
                assert_eq!(damaged(other + part, &flip), (save, false), "bit {bit}");
                if save > 1 {
                    assert_eq!(damaged(newest + part, &flip), (save - 1, true), "bit {bit}");
                }
            }
        }
        for byte in [0, 0xFF].into_iter().filter(|_| save > 1) {
            assert_eq!(damaged(newest, &|frame| frame.fill(byte)), (save - 1, true));
        }
    }
}

#[test]
fn a_power_cut_at_any_write_of_a_growing_save_leaves_the_old_or_the_new() {
    let ours = settings(b'G', 1);
    for (from, to, earlier_saves) in [(1, 2, 1), (1, 2, 2), (1, 3, 2), (2, 3, 1), (2, 3, 2)] {
        let mut card = Card::shared();
        let (old, new) = (vec![1; capacity(from)], vec![2; capacity(to - 1) + 1]);
        (0..earlier_saves).for_each(|_| card.change(&ours, "hero", Some(&old)).unwrap());
        // There is just room for both files, so a block that is lost shows.
        for filler in 0..12 - from - to {
            card.change(&settings(b'O', 1), &filler.to_string(), Some(b"x")).unwrap();
        }
        for torn_bytes in [0, 1, 9, 64] {
            for writes_left in 0.. {
                let mut cut = Card { writes_left, torn_bytes, ..card.clone() };
                let outcome = cut.change(&ours, "hero", Some(&new));
                let found = cut.read(&ours, "hero").unwrap();
                assert!(found == new || outcome.is_err() && found == old, "at {writes_left}");
                assert!(!cut.is_older(&ours, "hero"));
                assert!(cut.belongings(b'O') == card.belongings(b'O'));

                let mut deleted = cut.clone();
                assert_eq!(deleted.change(&ours, "hero", None), Ok(()));
                assert_eq!(deleted.read(&ours, "hero"), Err(Refusal::Missing));
                // A torn directory entry costs its block, since nobody can tell whose it is.
                if torn_bytes == 0 {
                    assert_eq!(deleted.blocks_in_use(), 15 - from - to);
                    assert_eq!(cut.change(&ours, "hero", Some(&new)), Ok(()));
                    assert_eq!(cut.read(&ours, "hero").as_ref(), Ok(&new));
                    assert_eq!(cut.blocks_in_use(), 15 - from);
                }
                if outcome != Err(Refusal::NoCard) {
                    assert_eq!(outcome, Ok(()));
                    break;
                }
            }
        }
    }
}

#[test]
fn a_save_with_no_room_to_grow_stays_as_it_was() {
    let (mut card, ours) = (Card::formatted(), settings(b'G', 1));
    (0..14).for_each(|name| card.change(&ours, &name.to_string(), Some(b"old")).unwrap());
    let before = card.frames.clone();
    assert_eq!(card.change(&ours, "0", Some(&[7; capacity(2)])), Err(Refusal::Full));
    assert!(card.frames == before);
    assert_eq!(card.change(&settings(b'G', 3), "0", Some(b"still fits")), Ok(()));
}

#[test]
fn a_save_in_a_later_format_is_neither_read_nor_overwritten() {
    let (mut card, ours) = (Card::formatted(), settings(b'G', 1));
    card.change(&ours, "a", Some(b"data")).unwrap();
    let header = card.frames.iter_mut().find(|frame| frame.starts_with(b"GBXS")).unwrap();
    header[4] += 1;
    let checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&header[..20]);
    header[20..24].copy_from_slice(&checksum.to_le_bytes());
    assert_eq!(card.read(&ours, "a"), Err(Refusal::Newer));
    assert_eq!(card.change(&ours, "a", Some(b"old")), Err(Refusal::Newer));
}

#[test]
fn a_worn_frame_fails_the_write_and_spares_the_old_save() {
    let (mut card, ours) = (Card::formatted(), settings(b'G', 1));
    card.change(&ours, "a", Some(b"first")).unwrap();
    card.worn = Some(BLOCK_FRAMES + 35);
    assert_eq!(card.change(&ours, "a", Some(b"second")), Err(Refusal::Failed));
    assert_eq!(card.read(&ours, "a"), Ok(b"first".to_vec()));
}

#[test]
fn formatting_spares_a_card_that_is_formatted() {
    let mut card = Card::shared();
    let before = card.frames.clone();
    assert_eq!(card.session(&settings(b'G', 1), |saves| finish(saves.format())), Ok(()));
    assert!(card.frames == before);
}
