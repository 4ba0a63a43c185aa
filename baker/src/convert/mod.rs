//! One asset to or from the console's own formats, for use with other SDKs.

mod picture;
mod tim;

use std::path::Path;

use greybox_adpcm::vag::{self, Clip, Form};
use greybox_adpcm::{Sound, xa};

use self::picture::Picture;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::import;
use crate::output::{RAW_SECTOR_BYTES, xa_file};
use crate::texture::Depth;

/// What is unset is taken from the input.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Samples a second, for a sound that is written.
    pub rate: Option<u32>,
    /// For a VAG: whether it loops.
    pub looped: Option<bool>,
    /// For an XA file that is written.
    pub stereo: Option<bool>,
    /// Writes XA sectors without their sync pattern and address.
    pub bare_sectors: bool,
    /// The XA channel that is read or written.
    pub channel: Option<u8>,
    /// For a TIM that is written.
    pub depth: Option<Depth>,
    /// Where in VRAM a TIM's picture belongs.
    pub position: Option<[u16; 2]>,
    /// Where in VRAM a TIM's palette belongs.
    pub palette_position: Option<[u16; 2]>,
}

/// The contents for `output`, in the format of its extension. `None` means that an error has been
/// reported.
pub fn convert(
    input: &Path,
    output: &Path,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Vec<u8>> {
    let input = &diagnostics.take(files::locate(input))?;
    let format = files::extension(output);
    diagnostics.take(check(input, output, &format, options))?;
    let bytes = match format.as_str() {
        "vag" => Ok(to_vag(&sound(input, options, diagnostics)?, output, options)),
        "xa" => to_xa(&sound(input, options, diagnostics)?, options),
        "wav" => Ok(sound(input, options, diagnostics)?.to_wav()),
        "tim" => Picture::open(input, diagnostics)?.to_tim(options, input, diagnostics),
        _ => Picture::open(input, diagnostics)?.to_png(input, diagnostics),
    };
    diagnostics.take(bytes.map_err(|problem| problem.in_file(input)))
}

fn check(input: &Path, output: &Path, format: &str, options: &Options) -> Result<(), Diagnostic> {
    let refuse = |message: String, cure| Err(Diagnostic::error(message).in_file(output).cure(cure));
    if !matches!(format, "vag" | "xa" | "tim" | "wav" | "png") {
        let cure = "end its name with .vag, .xa, .tim, .wav or .png";
        return refuse("this kind of file cannot be written".into(), cure);
    }
    if output.canonicalize().is_ok_and(|it| input.canonicalize().is_ok_and(|input| input == it)) {
        return refuse("the output would replace the input".into(), "choose another name");
    }
    let reads_xa = files::extension(input) == "xa";
    let uses = [
        ("--rate", options.rate.is_some(), matches!(format, "vag" | "xa")),
        ("--loop or --no-loop", options.looped.is_some(), format == "vag"),
        ("--mono or --stereo", options.stereo.is_some(), format == "xa"),
        ("--bare-sectors", options.bare_sectors, format == "xa"),
        ("--channel", options.channel.is_some(), format == "xa" || reads_xa),
        ("--bits", options.depth.is_some(), format == "tim"),
        ("--at", options.position.is_some(), format == "tim"),
        ("--palette-at", options.palette_position.is_some(), format == "tim"),
    ];
    match uses.into_iter().find(|&(_, given, applies)| given && !applies) {
        Some((flag, ..)) => {
            refuse(format!("{flag} does not apply to a .{format} file"), "leave it out")
        }
        None => Ok(()),
    }
}

fn sound(input: &Path, options: &Options, diagnostics: &mut Diagnostics) -> Option<Sound> {
    if files::extension(input) != "xa" {
        return import::sound(input, diagnostics);
    }
    let mut channels = Vec::new();
    let decode = |file: &[u8]| {
        channels = xa::channels(file);
        xa::decode(file, options.channel.or(channels.first().copied()).unwrap_or(0))
    };
    let sound = import::sound_with(input, decode, diagnostics)?;
    if options.channel.is_none() && channels.len() > 1 {
        let note = Diagnostic::note(format!("this is the first of the channels {channels:?}"));
        diagnostics.push(note.in_file(input).cure("choose another with --channel"));
    }
    Some(sound)
}

fn to_vag(sound: &Sound, output: &Path, options: &Options) -> Vec<u8> {
    let playable = if sound.rate <= vag::HIGHEST_RATE { sound.rate } else { 44_100 };
    let form = match options.looped {
        None => Form::Complete,
        Some(true) => Form::Looped,
        Some(false) => Form::Once,
    };
    let name = output.file_stem().unwrap_or_default().to_string_lossy();
    Clip::encode(sound, options.rate.unwrap_or(playable), form).to_file(&name)
}

fn to_xa(sound: &Sound, options: &Options) -> Result<Vec<u8>, Diagnostic> {
    let half_rate = match options.rate {
        None => sound.rate == xa::HALF_RATE,
        Some(rate @ (xa::HALF_RATE | xa::FULL_RATE)) => rate == xa::HALF_RATE,
        Some(rate) => {
            let problem =
                Diagnostic::error(format!("the rate of {rate} Hz is out of range for XA"));
            return Err(problem.cure(format!("use {} or {}", xa::FULL_RATE, xa::HALF_RATE)));
        }
    };
    let format =
        xa::Format { stereo: options.stereo.unwrap_or(sound.channels.len() > 1), half_rate };
    let raw = xa_file(&xa::encode(sound, format), format, options.channel.unwrap_or(0));
    let skipped = if options.bare_sectors { RAW_SECTOR_BYTES - xa::BARE_BYTES } else { 0 };
    Ok(raw.chunks(RAW_SECTOR_BYTES).map(|it| &it[skipped..]).collect::<Vec<_>>().concat())
}
