//! The encoders' quality and speed, and what sound costs on the console.

use std::time::Instant;

use emu_tests::listen::Wave;
use emu_tests::{Project, json};
use greybox_adpcm::vag::{Clip, Form};
use greybox_adpcm::{read, xa};
use greybox_art::sound::{encoder_signals, tone};
use serde_json::Value;

use crate::table::{Table, Target};

pub(crate) fn measure(table: &mut Table) {
    let targets = [(56.5, "psxavenc 47.5"), (31.3, "psxavenc 31.1"), (45.3, "psxavenc 36.0")];
    for ((name, file), (least, baseline)) in encoder_signals().into_iter().zip(targets) {
        let sound = read(&file).expect("the signal is a WAV file");
        let encode = || Clip::encode(&sound, sound.rate, Form::Once);
        let [source, copy] =
            [&sound, &encode().decode()].map(|it| Wave::new(it.rate, &it.channels[0]));
        let decibels = source.decibels_over_error(&copy.samples);
        table.row(
            &format!("{name} as VAG, dB over noise"),
            decibels,
            Target::AtLeast(least),
            baseline,
        );
        let speed = sound.seconds() / quickest(encode);
        table.row(&format!("{name} as VAG, times real time"), speed, Target::AtLeast(30.0), "");
        if name == "pluck" {
            let speed = sound.seconds() / quickest(|| xa::encode(&sound, xa::Format::BEST));
            table.row("pluck as stereo XA on two cores, times real time", speed, Target::None, "");
        }
    }

    let silent = cycles(json!({}));
    for (kind, spatial) in [("plain", false), ("spatial", true)] {
        let source =
            json!({"audio_clip": "a.wav", "loop": true, "volume": 0.04, "spatial": spatial});
        let each = (cycles(json!({"audio_source": source})) - silent) / 24.0;
        table.row(&format!("a looping {kind} source, cycles a frame"), each, Target::None, "");
    }
    for seconds in [1, 60] {
        let what = format!("gap in the loop of a {seconds} s track, ms");
        table.row(&what, 1000.0 * loop_gap(seconds), Target::AtMost(400.0), "");
    }
}

/// In seconds of the host's time. Other work on the machine can only add to it.
fn quickest<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..20).map(once).fold(f64::MAX, f64::min)
}

/// Of a frame with 24 objects that have these components.
fn cycles(components: Value) -> f64 {
    let object = |x| json!({"position": [x, 0, -4], "components": components});
    let camera = json!({"components": {"camera": {}}});
    let objects: Vec<_> = (-12..12).map(object).chain([camera]).collect();
    let project = Project::with_scene(json!({"objects": objects}));
    let mut run = project.file("a.wav", tone(440.0, 22_050, 0.1)).bake().boot_exe();
    run.frames(10).last_stats().cycles.total.into()
}

fn loop_gap(seconds: u32) -> f64 {
    let mut run = Project::with_scene(json!({"audio": {"music": "a"}, "objects": []}))
        .setting("music", json!(["a.wav"]))
        .file("a.wav", tone(440.0, 8000, seconds.into()))
        .bake()
        .boot_disc();
    let sounds = run.listen(60 * seconds + 90)[0].sounds();
    sounds[1].start - sounds[0].end
}
