//! DMA channels.

use crate::register::{Register, barrier};
use crate::timer::Deadline;

/// The link that ends a list of GPU packets.
pub const END_OF_LIST: u32 = 0x00FF_FFFF;

const PRIORITIES: Register<u32> = Register::at(0x10F0);
const INTERRUPTS: Register<u32> = Register::at(0x10F4);
const CHANNELS: u16 = 7;
/// Every channel on, at one priority.
const ALL_ENABLED: u32 = 0x0BBB_BBBB;
const CLEAR_INTERRUPT_FLAGS: u32 = 0x7F00_0000;

pub(crate) const FROM_RAM: u32 = 1 << 0;
const BACKWARDS: u32 = 1 << 1;
pub(crate) const IN_BLOCKS: u32 = 1 << 9;
pub(crate) const LINKED_LIST: u32 = 2 << 9;
const BUSY: u32 = 1 << 24;
pub(crate) const AT_ONCE: u32 = 1 << 28;

pub(crate) const GPU: Channel = Channel::new(2);
pub(crate) const CD: Channel = Channel::new(3);
pub(crate) const SPU: Channel = Channel::new(4);
const ORDERING_TABLE: Channel = Channel::new(6);

#[derive(Clone, Copy)]
pub(crate) struct Channel {
    address: Register<u32>,
    size: Register<u32>,
    control: Register<u32>,
}

impl Channel {
    const fn new(index: u16) -> Self {
        let base = 0x1080 + index * 0x10;
        Self {
            address: Register::at(base),
            size: Register::at(base + 4),
            control: Register::at(base + 8),
        }
    }

    /// # Safety
    /// Memory that the transfer writes must be the caller's alone until the transfer has ended.
    pub(crate) unsafe fn start(self, address: u32, size: u32, mode: u32) {
        barrier();
        self.address.write(address & 0x00FF_FFFF);
        self.size.write(size);
        self.control.write(mode | BUSY);
    }

    pub(crate) fn is_busy(self) -> bool {
        self.control.read() & BUSY != 0
    }

    pub(crate) fn stop(self) {
        self.control.write(0);
    }

    /// Waits for the transfer to end, stopping it at the deadline. Says whether it was complete.
    #[must_use]
    pub(crate) fn finish(self, deadline: Deadline) -> bool {
        let complete = deadline.wait_for(|| !self.is_busy());
        if !complete {
            self.stop();
        }
        barrier();
        complete
    }
}

pub(crate) fn init() {
    (0..CHANNELS).for_each(|index| Channel::new(index).stop());
    PRIORITIES.write(ALL_ENABLED);
    INTERRUPTS.write(CLEAR_INTERRUPT_FLAGS);
}

/// The address of `words`, which DMA can reach only in main RAM.
pub(crate) fn address_of(words: &[u32]) -> u32 {
    let address = words.as_ptr() as u32;
    assert!(address & 0x1FFF_FFFF < 0x20_0000, "DMA reaches only main RAM");
    address
}

/// Links each entry to the one before it and ends the list at entry 0.
/// The list's head is the last entry, so higher entries are drawn first.
///
/// # Panics
/// Unless the table has 1 to 65,535 entries and is in main RAM.
pub fn clear_ordering_table(table: &mut [u32]) {
    assert!((1..=0xFFFF).contains(&table.len()), "an ordering table has 1 to 65,535 entries");
    let entries = table.len() as u32;
    let last = address_of(table) + (entries - 1) * 4;
    // SAFETY: the transfer writes exactly `table`, and has ended or been stopped on return.
    unsafe { ORDERING_TABLE.start(last, entries, AT_ONCE | BACKWARDS) };
    // The CPU stands still during the transfer, so there is seldom a deadline to work out.
    if ORDERING_TABLE.is_busy() && !ORDERING_TABLE.finish(Deadline::in_milliseconds(100)) {
        crate::fatal("the ordering table's DMA did not finish");
    }
    barrier();
}
