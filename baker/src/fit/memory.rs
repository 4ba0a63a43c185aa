//! Dividing the RAM that a pack leaves between the Lua heap and the packet buffers.

use serde::{Deserialize, Serialize};

const KIB: usize = 1024;

/// Sizes for the Lua heap in bytes, each at least the one before.
#[derive(Clone, Copy)]
pub(crate) struct HeapNeed {
    pub least: usize,
    /// It has this unless the scene would not fit.
    pub usual: usize,
    /// It grows to this in RAM that nothing else wants.
    pub most: usize,
}

impl HeapNeed {
    pub(crate) fn exactly(bytes: usize) -> Self {
        Self { least: bytes, usual: bytes, most: bytes }
    }
}

/// The packet memory that the scene's meshes take at their finest.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct PacketNeed {
    total: usize,
    largest: usize,
}

impl PacketNeed {
    /// For one look of a mesh.
    pub(crate) fn add_mesh(&mut self, bytes: usize) {
        self.total += bytes;
        self.largest = self.largest.max(bytes);
    }

    /// For what always faces the camera.
    pub(crate) fn with_unculled(self, bytes: usize) -> Self {
        Self { total: self.total + bytes * 10 / 6, ..self }
    }

    /// The size of a packet buffer that serves the scene, and is at most `room` if that will do.
    pub(crate) fn buffer_bytes(self, room: usize) -> usize {
        // About half of all faces point away, and the console splits those near the camera.
        let wanted = |bytes: usize| bytes * 6 / 10 + 64 * KIB;
        // The GPU takes four video frames to draw 192 KiB of packets.
        let usual = wanted(self.total).min(192 * KIB).max(wanted(self.largest).min(256 * KIB));
        usual.min(room).max(64 * KIB) / KIB * KIB
    }
}

/// The bytes that a scene leaves. They are negative if it does not fit so.
#[derive(Clone, Copy)]
pub(crate) struct Spare {
    /// With lean packet buffers.
    pub with_usual_heap: isize,
    /// With the least heap.
    pub with_full_packets: isize,
    /// With the least heap and lean packet buffers.
    pub at_most: isize,
}

pub(crate) struct Memory {
    pub arena_bytes: usize,
    /// All that a running scene holds but the heap and the packet buffers.
    pub resident_bytes: usize,
    /// What it takes to unpack the scene, with its textures and sounds.
    pub loading_bytes: usize,
    pub heap: HeapNeed,
    pub packets: PacketNeed,
    /// The size of a packet buffer, if the scene gives it.
    pub given_packet_bytes: Option<usize>,
}

impl Memory {
    pub(crate) fn spare(&self) -> Spare {
        let spare = |heap: usize, packet_room: usize| {
            let running = self.resident_bytes + heap + 2 * self.packet_bytes(packet_room);
            self.arena_bytes as isize - running.max(self.loading_bytes) as isize
        };
        Spare {
            with_usual_heap: spare(self.heap.usual, self.lean_packet_bytes()),
            with_full_packets: spare(self.heap.least, usize::MAX),
            at_most: spare(self.heap.least, self.lean_packet_bytes()),
        }
    }

    /// The bytes of the heap and of each packet buffer. The heap comes first, unless meshes have
    /// been simplified to make room for the packets.
    pub(crate) fn divide(&self, packets_first: bool) -> (usize, usize) {
        let room = self.arena_bytes.saturating_sub(self.resident_bytes);
        let beside = |packet_bytes: usize| room.saturating_sub(2 * packet_bytes) / KIB * KIB;
        let reserved =
            if packets_first { self.packet_bytes(usize::MAX) } else { self.lean_packet_bytes() };
        let heap = beside(reserved).clamp(self.heap.least, self.heap.usual);
        let packet_bytes = self.packet_bytes(room.saturating_sub(heap) / 2);
        (beside(packet_bytes).clamp(heap, self.heap.most), packet_bytes)
    }

    /// A smaller packet buffer would leave holes in a busy view, which is worse than simpler meshes.
    pub(crate) fn lean_packet_bytes(&self) -> usize {
        self.packet_bytes(self.packet_bytes(usize::MAX) / 4 * 3)
    }

    /// The size of a packet buffer that has this much `room`.
    fn packet_bytes(&self, room: usize) -> usize {
        self.given_packet_bytes.unwrap_or_else(|| self.packets.buffer_bytes(room))
    }
}
