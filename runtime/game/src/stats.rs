//! What a frame has cost, and what it held.

use bytemuck::{Pod, Zeroable};
use greybox_console::host_link::STATS_WORDS;
pub use greybox_scene::overflow::Limit;

/// The figures of one frame.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FrameStats {
    /// Video frames since the frame before was shown; 1 is full rate.
    pub vblanks: u32,
    /// Ticks run before this frame was built.
    pub ticks: u32,
    /// Where the CPU's time went.
    pub cycles: Cycles,
    /// How long the GPU took to draw it, in CPU cycles. Zero unless the profiler is on.
    pub gpu_cycles: u32,
    /// Those that reached the drawing loops.
    pub triangles_submitted: u32,
    /// Those that went to the GPU.
    pub triangles_drawn: u32,
    /// Submitted triangles left out because the packet buffer was full.
    pub triangles_dropped: u32,
    /// Those in sight through the portals.
    pub rooms_visible: u32,
    /// What the broad phase found in the frame's last step.
    pub collision_pairs: u32,
    /// At the end of the frame.
    pub particles_live: u32,
    /// Garbage included.
    pub lua_heap_bytes: u32,
    /// At the end of the frame.
    pub voices_playing: u32,
    /// Fills the place that the link to the harness has for a frame.
    pub padding: [u32; 3],
}

/// CPU cycles by system. None includes waiting for the GPU or the vertical blank.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cycles {
    /// Of the ticks and the drawing together.
    pub total: u32,
    /// Drawing the world.
    pub render: u32,
    /// In Lua, with all that it calls.
    pub scripts: u32,
    /// The part of `scripts` that went on collecting garbage.
    pub garbage: u32,
    /// Players, characters, bodies and contacts.
    pub collision: u32,
    /// Agents and perceivers.
    pub navigation: u32,
    /// Animators and timelines. Posing counts as rendering.
    pub animation: u32,
    /// Births and deaths. Drawing them counts as rendering.
    pub particles: u32,
    /// Canvases, with their drawing.
    pub ui: u32,
}

const _: () = assert!(size_of::<FrameStats>() == 4 * STATS_WORDS);

impl FrameStats {
    /// Each count, under the name that users know it by. What overflows is named by its [`Limit`].
    pub fn counts(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
        // Taken apart in full, so that a new field cannot be forgotten here.
        let Self {
            vblanks: _,
            ticks: _,
            cycles: _,
            gpu_cycles: _,
            triangles_submitted,
            triangles_drawn,
            triangles_dropped: _,
            rooms_visible,
            collision_pairs,
            particles_live,
            lua_heap_bytes,
            voices_playing,
            padding: _,
        } = *self;
        [
            ("triangles_submitted", triangles_submitted),
            ("triangles_drawn", triangles_drawn),
            ("rooms_visible", rooms_visible),
            ("collision_pairs", collision_pairs),
            ("particles_live", particles_live),
            ("lua_heap_bytes", lua_heap_bytes),
            ("voices_playing", voices_playing),
        ]
        .into_iter()
    }
}

impl Cycles {
    /// Each figure, under the name that users know it by.
    pub fn named(&self) -> [(&'static str, u32); 9] {
        let Self {
            total,
            render,
            scripts,
            garbage,
            collision,
            navigation,
            animation,
            particles,
            ui,
        } = *self;
        [
            ("total", total),
            ("render", render),
            ("scripts", scripts),
            ("garbage", garbage),
            ("collision", collision),
            ("navigation", navigation),
            ("animation", animation),
            ("particles", particles),
            ("ui", ui),
        ]
    }

    /// The parts of a tick that are neither scripts nor canvases, in the order of a step.
    pub fn simulation(&self) -> [(&'static str, u32); 4] {
        [
            ("navigation", self.navigation),
            ("animation", self.animation),
            ("collision", self.collision),
            ("particles", self.particles),
        ]
    }
}
