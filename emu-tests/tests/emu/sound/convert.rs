//! Our VAG, XA and TIM files, as ffmpeg reads them.

use std::fs;
use std::path::{Path, PathBuf};

use emu_tests::listen::Wave;
use emu_tests::{Project, Screenshot, json, scaled, shared_folder};
use greybox_art::paint::{hash, png};
use greybox_art::sound::{encoder_signals, sine, tone, wav, with_loop};
use greybox_baker::convert::{Options, convert};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::output::DiscListing;
use greybox_baker::texture::Depth;
use greybox_toolchain::debian::FFMPEG;
use tempfile::TempDir;

use crate::steps::assert_near;

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    #[track_caller]
    pub(crate) fn convert(&self, input: &Path, name: &str, options: &Options) -> PathBuf {
        let mut diagnostics = Diagnostics::default();
        let bytes = convert(input, &self.path(name), options, &mut diagnostics);
        self.write(name, bytes.unwrap_or_else(|| panic!("{}: {diagnostics}", input.display())))
    }

    /// `flags` are for the output, and are split at spaces.
    #[track_caller]
    pub(crate) fn ffmpeg(&self, input: &Path, flags: &str, name: &str) -> PathBuf {
        let mut command = FFMPEG.command().unwrap();
        command.args(["-y", "-v", "error"]);
        if input.extension().is_some_and(|it| it == "xa") {
            // It would otherwise want more sectors than a short file has, to be sure.
            command.args(["-f", "psxstr"]);
        }
        command.arg("-i").arg(input).args(flags.split_whitespace()).arg(self.path(name));
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        self.path(name)
    }

    /// The channels that ffmpeg hears in a file, at the file's own rate.
    #[track_caller]
    fn decoded_by_ffmpeg(&self, input: &Path) -> Vec<Wave> {
        waves(&self.ffmpeg(input, "-c:a pcm_f32le", "ffmpeg.wav"))
    }
}

pub(crate) fn waves(path: &Path) -> Vec<Wave> {
    let sound = greybox_adpcm::read(&fs::read(path).unwrap()).unwrap();
    sound.channels.iter().map(|channel| Wave::new(sound.rate, channel)).collect()
}

#[test]
fn the_test_signals_reach_their_signal_to_noise_ratios() {
    let folder = Folder::new();
    for ((name, file), least) in encoder_signals().into_iter().zip([56.5, 31.3, 45.3]) {
        let input = folder.write("in.wav", file);
        let (source, vag) =
            (&waves(&input)[0], folder.convert(&input, "a.vag", &Options::default()));
        let ours = &waves(&folder.convert(&vag, "back.wav", &Options::default()))[0];
        assert!(source.decibels_over_error(&ours.samples) >= least, "{name}");
        // ffmpeg rounds the predictor's sum where the emulators round each term.
        let theirs = &folder.decoded_by_ffmpeg(&vag)[0];
        assert_eq!((theirs.rate, theirs.samples.len()), (22_050.0, 44_100));
        let decibels = source.decibels_over_error(&theirs.samples);
        assert!(decibels > 30.0, "{name}: {decibels}");
    }
}

#[test]
fn ffmpeg_decodes_xa_in_every_format() {
    let folder = Folder::new();
    let chord = |time| [0.5 * sine(440.0, time), 0.25 * sine(1000.0, time)];
    let input = folder.write("in.wav", wav(44_100, 0.5, chord));
    for (rate, stereo) in [(37_800, true), (18_900, true), (37_800, false), (18_900, false)] {
        let options = Options { rate: Some(rate), stereo: Some(stereo), ..Options::default() };
        let xa = folder.convert(&input, "a.xa", &options);
        let back = folder.convert(&xa, "back.wav", &Options::default());
        for heard in [folder.decoded_by_ffmpeg(&xa), waves(&back)] {
            assert_eq!((heard.len(), heard[0].rate), (1 + usize::from(stereo), rate.into()));
            let [first, last] = [&heard[0], &heard[heard.len() - 1]].map(|it| it.part(0.0..0.5));
            let share = if stereo { 1.0 } else { 0.5 };
            assert_near(first.level_of(440.0), 0.5 * share, 0.005);
            assert_near(last.level_of(1000.0), 0.25 * share, 0.005);
            assert_near(first.level_of(1000.0), if stereo { 0.0 } else { 0.125 }, 0.005);
        }
    }
    let bare = Options { bare_sectors: true, channel: Some(5), ..Options::default() };
    let bare = folder.convert(&input, "bare.xa", &bare);
    assert_eq!(fs::read(&bare).unwrap().len(), 10 * 2336);
    assert_near(waves(&bare)[1].part(0.0..0.5).hertz(), 1000.0, 0.1);
}

#[test]
fn ffmpeg_finds_each_track_in_the_disc_s_music_file() {
    let game = Project::with_scene(json!({"objects": []}))
        .setting("music", json!(["a.wav", "b.wav"]))
        .file("a.wav", tone(500.0, 8000, 0.5))
        .file("b.wav", tone(800.0, 8000, 0.5))
        .bake();
    let listing = DiscListing::read(&game.game.bin).unwrap();
    let file = listing.files.iter().find(|file| file.path.ends_with(".XA")).unwrap();
    let folder = Folder::new();
    let xa = folder.write("a.xa", &game.game.bin[file.sector * 2352..][..file.bytes / 2048 * 2352]);
    let channel = |index| waves(&folder.ffmpeg(&xa, &format!("-map 0:a:{index}"), "out.wav"));
    for (index, hertz) in [(3, 500.0), (2, 800.0)] {
        assert_near(channel(index)[0].part(0.05..0.45).hertz(), hertz, 0.1);
    }
}

#[test]
fn a_vag_keeps_its_loop_and_its_pitch() {
    let folder = Folder::new();
    let input = folder.write("in.wav", with_loop(tone(441.0, 44_100, 0.3), 1000..9100));
    let vag = folder.convert(&input, "a.vag", &Options::default());
    let back = fs::read(folder.convert(&vag, "back.wav", &Options::default())).unwrap();
    let sound = greybox_adpcm::read(&back).unwrap();
    let round = &sound.channels[0][sound.looped.unwrap()];
    let endless = Wave::new(sound.rate, &round.repeat(3));
    assert_near(endless.hertz(), 441.0, 0.02);
    assert!(endless.roughness() < 0.01, "{}", endless.roughness());
    assert_near(folder.decoded_by_ffmpeg(&vag)[0].seconds(), 0.3, 0.001);
}

#[test]
fn pictures_survive_tim_at_every_depth() {
    let folder = Folder::new();
    let paint = |at| {
        let shade = (hash(at, 1) * 4.0).floor() * 10.0 / 31.0;
        glam::Vec4::new(shade, 0.0, if at.x < 8 { 0.0 } else { 1.0 }, 1.0)
    };
    let input = folder.write("in.png", png([16, 8], paint));
    for (depth, bytes) in [(Depth::Four, 128), (Depth::Eight, 672), (Depth::Fifteen, 276)] {
        let options = Options { depth: Some(depth), ..Options::default() };
        let tim = folder.convert(&input, "a.tim", &options);
        assert_eq!(fs::read(&tim).unwrap().len(), bytes);
        let back = Screenshot::load(&folder.convert(&tim, "back.png", &Options::default()));
        assert_eq!(back.unwrap().differences(&Screenshot::load(&input).unwrap(), 1), 0);
    }
}

fn sounds_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_sound = |path: &Path| {
        path.extension()
            .is_some_and(|it| ["wav", "ogg", "flac", "mp3"].iter().any(|end| it == *end))
    };
    let within = |path: PathBuf| match path.is_dir() {
        true => sounds_under(&path),
        false => Vec::from_iter(is_sound(&path).then_some(path)),
    };
    paths.flat_map(within).collect()
}

/// The lengths are libsndfile's, from the corpus's own list.
/// ffmpeg reads both the source and our VAG, so a wrong rate or a slip of one sample would show.
#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn every_sound_in_the_corpus_converts_with_its_length_and_pitch() {
    let shared = shared_folder();
    let mut sounds = sounds_under(&shared.join("corpus"));
    sounds.retain(|path| fs::metadata(path).unwrap().len() < scaled(500_000, u64::MAX));
    assert!(sounds.len() > 20);
    let listing = fs::read_to_string(shared.join("corpus/SOURCES.md")).unwrap();
    let stated = |path: &Path| {
        let name = path.strip_prefix(shared.join("corpus")).unwrap().to_string_lossy();
        let line = listing.lines().find(|line| line.starts_with(&format!("| `{name}`"))).unwrap();
        let facts = line.rsplit('|').nth(1).unwrap();
        let before = |unit| facts.split(unit).next().and_then(|it| it.rsplit(' ').next());
        [" Hz", " frames"].map(|unit| before(unit).unwrap().parse::<f64>().unwrap())
    };
    for path in sounds {
        let folder = Folder::new();
        let options = Options { looped: Some(false), ..Options::default() };
        let vag = folder.convert(&path, "a.vag", &options);
        let ours = &folder.decoded_by_ffmpeg(&vag)[0];
        let [rate, frames] = stated(&path);
        let excess = ours.samples.len() as f64 - frames * ours.rate / rate;
        // A VAG is whole blocks, and libsndfile counts the padding of an IMA file.
        let least = if path.to_string_lossy().contains("imaadpcm") { -505.0 } else { -1.0 };
        assert!((least..28.0).contains(&excess), "{}: {excess} samples", path.display());

        // A few samples have no pitch.
        if frames < 28.0 {
            continue;
        }
        let flags = format!("-c:a pcm_f32le -ar {}", ours.rate);
        let source = waves(&folder.ffmpeg(&path, &flags, "source.wav"));
        let mixed = |at: usize| source.iter().map(|it| it.samples[at]).sum::<f64>();
        let pairs = || (0..source[0].samples.len()).map(mixed).zip(&ours.samples);
        let product: f64 = pairs().map(|(a, b)| a * b).sum();
        let [first, second] = pairs().fold([0.0; 2], |[x, y], (a, b)| [x + a * a, y + b * b]);
        let likeness = product / (first * second).sqrt();
        assert!(first == 0.0 || likeness > 0.97, "{}: {likeness}", path.display());
    }
}
