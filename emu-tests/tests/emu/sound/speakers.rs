//! Each channel is heard where its file puts it.

use std::fs;

use emu_tests::listen::Wave;
use greybox_adpcm::{Sound, read};
use greybox_art::sound::{sine, tone, wav};
use greybox_baker::convert::Options;

use super::convert::{Folder, waves};
use crate::steps::assert_near;

#[test]
fn every_layout_of_every_format_is_mixed_down_to_its_own_sides() {
    // The speakers, the one that sounds, and the sides on which it is heard.
    let cases = [
        ("FL+FR+FC+BC", "FC", "wav", [true, true]),
        ("FL+FR+FC+BC", "FC", "flac", [true, true]),
        ("FL+FR+FC+BC", "BC", "wav", [true, true]),
        ("FL+FR+LFE", "LFE", "wav", [false, false]),
        ("FL+FR+LFE", "LFE", "flac", [false, false]),
        ("FL+FR+BC", "FR", "wav", [false, true]),
        ("FL+FR+BL+BR", "BR", "wav", [false, true]),
        ("FL+FR+BL+BR", "BL", "ogg", [true, false]),
        ("FL+FR+FC", "FC", "ogg", [true, true]),
        ("FL+FR+FC+BL+BR", "BL", "ogg", [true, false]),
        ("FL+FR+FC+LFE+BL+BR", "FR", "ogg", [false, true]),
        ("FL+FR+FC+LFE+SL+SR", "SR", "flac", [false, true]),
        ("FL+FR+FC+BC+SL+SR", "BC", "wav", [true, true]),
        ("FL+FR+FC+LFE+BC+SL+SR", "SL", "ogg", [true, false]),
        ("FL+FR+FC+LFE+BL+BR+FLC+FRC", "FRC", "wav", [false, true]),
    ];
    let folder = Folder::new();
    let name = |index: usize| format!("{index}.{}", cases[index].2);
    let output = |(index, (layout, speaker, ..)): (usize, &(&str, &str, &str, _))| {
        let channel = layout.split('+').position(|it| it == *speaker).unwrap();
        // With a gain of 1, ffmpeg takes a short cut that mixes some layouts up.
        format!("-af pan={layout}|c{channel}=0.9*c0 {}", folder.path(&name(index)).display())
    };
    let outputs: Vec<_> = cases.iter().enumerate().map(output).collect();
    folder.ffmpeg(
        &folder.write("in.wav", tone(440.0, 44_100, 0.1)),
        &outputs.join(" "),
        "last.wav",
    );
    for (index, case) in cases.iter().enumerate() {
        // By way of our own WAV file, which must keep the layout too.
        let copy = folder.convert(&folder.path(&name(index)), "copy.wav", &Options::default());
        let sides = waves(&folder.convert(&copy, "out.xa", &Options::default()));
        let levels = [0, 1].map(|side| sides[side].part(0.02..0.08).level_of(440.0));
        assert_eq!(levels.map(|level| level > 0.05), case.3, "{case:?}: {levels:?}");
        assert!(levels.iter().all(|it| !(0.005..=0.05).contains(it)), "{case:?}: {levels:?}");
        let mono = read(&fs::read(copy).unwrap()).unwrap().mono();
        let mono = Wave::new(44_100, &mono).part(0.02..0.08).level_of(440.0);
        assert_near(mono, (levels[0] + levels[1]) / 2.0, 0.005);
    }
}

#[test]
fn six_channels_with_no_mask_are_in_the_usual_order() {
    let sound = read(&wav(37_800, 0.1, |time| [0.0, 0.0, 0.5 * sine(440.0, time), 0.9, 0.0, 0.0]));
    let sound = Sound { speakers: Default::default(), ..sound.unwrap() };
    // The centre has 0.707 of the 2.414 that a side adds up to, and the bass has nothing.
    assert_near(Wave::new(37_800, &sound.mono()).level(), 0.5 * 0.293, 0.002);
}
