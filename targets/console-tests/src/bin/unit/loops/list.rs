//! The list that the twins draw into, and holding the loops' list against it.

use bytemuck::{Pod, Zeroable};
use greybox_render::scratch::{Scratch, ViewState};

pub(crate) const SLOTS: usize = 1560;
const PACKET_WORDS: usize = 64 * 1024;
const ADDRESS: u32 = 0x00FF_FFFF;

/// How often the twins took each path, to show that the samples reach them all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub flat: u32,
    pub smooth: u32,
    pub hazed: u32,
    pub wrapped: u32,
    pub hidden: u32,
    pub outside: u32,
    pub second_only: u32,
    pub cuts: u32,
    pub unsafe_cuts: u32,
    pub slivers: u32,
    pub nudged: u32,
    pub clipped: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    slot: usize,
    length: usize,
    words: [u32; 12],
    /// The bits of each word that the GPU reads.
    masks: [u32; 12],
}

pub(crate) struct Drawing {
    /// The loops' own.
    table: &'static mut [u32],
    packets: &'static mut [u32],
    /// The twins', in the order of writing.
    nodes: &'static mut [Node],
    count: usize,
    pub drawn: u32,
    pub tally: Tally,
}

impl Drawing {
    pub(crate) fn new(words: &'static mut [u32]) -> Self {
        let (table, words) = words.split_at_mut(SLOTS);
        let (packets, words) = words.split_at_mut(PACKET_WORDS);
        let whole = words.len() - words.len() % (size_of::<Node>() / 4);
        let nodes = bytemuck::cast_slice_mut(&mut words[..whole]);
        table.fill(ADDRESS);
        Self { table, packets, nodes, count: 0, drawn: 0, tally: Tally::default() }
    }

    /// Points the loops at their empty list.
    pub(crate) fn begin(&mut self, scratch: &mut Scratch) {
        let packets = self.packets.as_mut_ptr_range();
        scratch.view.start(packets.start as u32 & ADDRESS..packets.end as u32 & ADDRESS);
        scratch.view.set_table(self.table.as_mut_ptr() as u32 & ADDRESS, SLOTS as u32 - 1);
        self.drawn = 0;
    }

    /// Adds a node of these words, each with the bits that count. It is drawn before all the others
    /// of its slot.
    pub(crate) fn add(&mut self, slot: usize, words: &[(u32, u32)]) {
        let node = &mut self.nodes[self.count];
        node.slot = slot;
        node.length = words.len();
        for (index, &(word, mask)) in words.iter().enumerate() {
            (node.words[index], node.masks[index]) = (word, mask);
        }
        self.count += 1;
    }

    /// Leaves both lists empty.
    pub(crate) fn assert_matches(&mut self, view: &ViewState) {
        let start = self.packets.as_ptr() as u32 & ADDRESS;
        let mut used = 0;
        for node in self.nodes[..core::mem::take(&mut self.count)].iter().rev() {
            let head = &mut self.table[node.slot];
            assert!(*head != ADDRESS, "slot {} lacks {:08x?}", node.slot, node.words);
            let packet = &self.packets[(*head - start) as usize / 4..][..=node.length];
            let is_same =
                |index: usize| (packet[1 + index] ^ node.words[index]) & node.masks[index] == 0;
            assert!(
                packet[0] as usize >> 24 == node.length && (0..node.length).all(is_same),
                "{packet:08x?} is not {:08x?}",
                &node.words[..node.length]
            );
            *head = packet[0] & ADDRESS;
            used += 4 * packet.len() as u32;
        }
        assert_eq!((view.packets - start, view.drawn, view.dropped), (used, self.drawn, 0));
    }
}
