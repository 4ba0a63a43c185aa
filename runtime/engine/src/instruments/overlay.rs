//! Where the time goes, on the screen.

use greybox_console::host_link::SAMPLE_CYCLES;
use greybox_console::pad::Buttons;
use greybox_game::Game;
use greybox_game::instruments::Instruments as Fitted;
use greybox_game::stats::FrameStats;
use greybox_gate::gate;
use greybox_hal::gpu::command::rgb;
use greybox_hal::host;
use greybox_hal::video::Display;
use greybox_render::Renderer;
use greybox_render::sketch::{LETTER_WIDTH, Sketch};
use greybox_script::{Name, Vm};

use super::outlines;

/// With Select held, each of these switches a layer.
const SWITCHES: [(Buttons, Fitted); 4] = [
    (Buttons::L1, Fitted::STATISTICS),
    (Buttons::R1, Fitted::COLLIDERS),
    (Buttons::L2, Fitted::PORTALS),
    (Buttons::R2, Fitted::PATHS),
];
const CHART_FRAMES: usize = 32;
/// The pixels that a video frame's worth of cycles is high.
const CHART_UNIT: u32 = 12;
/// Samples are counted over this many frames.
const SAMPLED_FRAMES: u32 = 120;
const LEFT: i16 = 12;
const TOP: i16 = 14;
const ROW: i16 = 9;
const COLUMNS: usize = 14;
const WHITE: u32 = rgb(255, 255, 255);
const BLUE: u32 = rgb(128, 208, 255);

/// A Lua function's name, and the samples that fell in it.
type Tally = [(Option<Name>, u32); 12];

pub(crate) struct Overlay {
    memory: &'static mut [u32],
    layers: Fitted,
    held: Buttons,
    latest: FrameStats,
    /// The longer of the CPU's and the GPU's time in each frame.
    chart: [u32; CHART_FRAMES],
    frames: u32,
    samples_seen: u32,
    counting: Tally,
    /// The busiest first.
    counted: Tally,
}

impl Overlay {
    #[gate(instruments, overlay)]
    pub(crate) fn new(memory: &'static mut [u32], layers: Fitted) -> Self {
        Self {
            memory,
            layers,
            held: Buttons::empty(),
            latest: FrameStats::default(),
            chart: [0; _],
            frames: 0,
            samples_seen: 0,
            counting: Tally::default(),
            counted: Tally::default(),
        }
    }

    /// Their names mean something only in the scene's program.
    pub(crate) fn forget_functions(&mut self) {
        (self.counting, self.counted) = Default::default();
        host::samples_since(&mut self.samples_seen).for_each(drop);
    }

    pub(crate) fn switch_layers(&mut self, held: Buttons) {
        let pressed = held - core::mem::replace(&mut self.held, held);
        for (button, layer) in SWITCHES {
            if held.contains(Buttons::SELECT) && pressed.contains(button) {
                self.layers.toggle(layer);
            }
        }
    }

    #[gate(instruments, overlay)]
    pub(crate) fn record(&mut self, shown: &FrameStats) {
        self.latest = *shown;
        self.chart[self.frames as usize % CHART_FRAMES] = shown.cycles.total.max(shown.gpu_cycles);
        self.frames += 1;
        if self.frames.is_multiple_of(SAMPLED_FRAMES) {
            let mut left = core::mem::take(&mut self.counting);
            for place in &mut self.counted {
                let busiest = left.iter_mut().max_by_key(|it| it.1);
                *place = busiest.map(core::mem::take).unwrap_or_default();
            }
        }
    }

    #[gate(instruments, overlay)]
    pub(crate) fn draw(
        &mut self,
        game: &mut Game,
        renderer: &mut Renderer,
        vm: &Vm,
        display: &Display,
    ) {
        let samples = host::samples_since(&mut self.samples_seen);
        for name in samples.filter_map(|sample| vm.function_at(sample.watched)).map(Some) {
            let place = self.counting.iter_mut().find(|it| it.1 == 0 || it.0 == name);
            place.into_iter().for_each(|place| *place = (name, place.1 + 1));
        }
        let memory = core::mem::take(&mut self.memory);
        let (buffer_y, half) = (display.next_buffer_y(), memory.len() / 2);
        let words = &mut memory[if buffer_y == 0 { 0 } else { half }..][..half];
        let mut sketch = Sketch::new(words, buffer_y);
        if self.layers.contains(Fitted::STATISTICS) {
            self.draw_statistics(&mut sketch, vm, display.standard().cycles_per_frame());
        }
        outlines::draw(&mut sketch, game, self.layers);
        sketch.finish(renderer);
        self.memory = memory;
    }

    /// Times are in thousands of cycles.
    fn draw_statistics(&self, sketch: &mut Sketch, vm: &Vm, frame_cycles: u32) {
        let FrameStats { cycles, gpu_cycles, triangles_drawn, .. } = self.latest;
        let totals = [
            ("triangles", 1000 * triangles_drawn),
            ("GPU", gpu_cycles),
            ("CPU", cycles.total),
            ("render", cycles.render),
        ];
        let systems = totals
            .into_iter()
            .chain(cycles.simulation())
            .chain([("UI", cycles.ui), ("scripts", cycles.scripts)]);
        let systems = systems.map(|(name, cycles)| (name.as_bytes(), cycles, WHITE));
        let functions = self.counted[..3].iter().filter_map(|&(name, count)| {
            Some((vm.name_text(name?), count * (SAMPLE_CYCLES / SAMPLED_FRAMES), BLUE))
        });
        let chart_top = TOP + 13 * ROW;
        let size = [COLUMNS as i16 * LETTER_WIDTH + 4, chart_top - TOP + 2 * CHART_UNIT as i16 + 6];
        sketch.fill(0, [LEFT - 3, TOP - 3], size.map(|side| side as u16));
        for (row, (name, cycles, color)) in (0..).zip(systems.chain(functions)) {
            let mut text = [b' '; COLUMNS];
            text.iter_mut().zip(name).take(COLUMNS - 4).for_each(|(to, from)| *to = *from);
            let digits = core::iter::successors(Some(cycles / 1000), |&rest| {
                Some(rest / 10).filter(|&rest| rest != 0)
            });
            text.iter_mut().rev().zip(digits).for_each(|(to, rest)| *to = b'0' + (rest % 10) as u8);
            sketch.write(color, [LEFT, TOP + ROW * row], &text);
        }
        for column in 0..CHART_FRAMES {
            let cycles = self.chart[(self.frames as usize + column) % CHART_FRAMES];
            let height = (cycles / (frame_cycles / CHART_UNIT) + 1).min(2 * CHART_UNIT);
            let color = if cycles > frame_cycles { rgb(255, 64, 48) } else { rgb(64, 208, 64) };
            let corner = [LEFT + 3 * column as i16, chart_top + (2 * CHART_UNIT - height) as i16];
            sketch.fill(color, corner, [2, height as u16]);
        }
        sketch.fill(WHITE, [LEFT, chart_top + CHART_UNIT as i16], [3 * CHART_FRAMES as u16, 1]);
    }
}
