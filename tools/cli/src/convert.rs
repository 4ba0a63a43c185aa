//! `greybox convert`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use greybox_baker::convert::Options;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::texture::Depth;

use crate::terminal;
use crate::write::{Force, Kind, Rule, origin};

#[derive(clap::Args)]
#[group(id = "convert")]
pub(crate) struct Arguments {
    /// A sound (WAV, Ogg Vorbis, FLAC, MP3, VAG, XA) or an image (PNG, JPEG, BMP, TGA, GIF, WebP,
    /// TIFF, HDR, TIM)
    input: PathBuf,
    /// Its extension is the format: .vag, .xa, .wav, .tim or .png
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// VAG and XA: the sample rate [default: the input's, where the format allows it]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u32).range(1000..=176_400))]
    rate: Option<u32>,
    /// VAG: loop the whole sound if it has no loop points, and drop what follows the loop
    #[arg(long, conflicts_with = "no_loop")]
    r#loop: bool,
    /// VAG: ignore the sound's loop points
    #[arg(long)]
    no_loop: bool,
    /// XA: mix down to one channel
    #[arg(long, conflicts_with = "stereo")]
    mono: bool,
    /// XA: write two channels
    #[arg(long)]
    stereo: bool,
    /// XA: write sectors of 2,336 bytes, as mkpsxiso takes them, in place of raw ones
    #[arg(long)]
    bare_sectors: bool,
    /// XA: the interleave channel to read or write [default: the first]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..32))]
    channel: Option<u8>,
    /// TIM: bits for each pixel [default: those of the image's palette, or the fewest that look right]
    #[arg(long, value_parser = PossibleValuesParser::new(["4", "8", "15", "16"]).map(depth))]
    bits: Option<Depth>,
    /// TIM: the picture's place in VRAM [default: a TIM's own, or 0,0]
    #[arg(long, value_name = "X,Y", value_parser = place)]
    at: Option<[u16; 2]>,
    /// TIM: the palette's place in VRAM [default: a TIM's own, or 0,480]
    #[arg(long, value_name = "X,Y", value_parser = place)]
    palette_at: Option<[u16; 2]>,
}

fn depth(bits: String) -> Depth {
    match bits.as_str() {
        "4" => Depth::Four,
        "8" => Depth::Eight,
        _ => Depth::Fifteen,
    }
}

fn place(text: &str) -> Result<[u16; 2], &'static str> {
    let numbers = text.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    numbers.ok_or("write two whole numbers, as in 640,0")
}

pub(crate) fn convert(arguments: &Arguments) -> Result<()> {
    let either = |yes: bool, no: bool| (yes || no).then_some(yes);
    let options = Options {
        rate: arguments.rate,
        looped: either(arguments.r#loop, arguments.no_loop),
        stereo: either(arguments.stereo, arguments.mono),
        bare_sectors: arguments.bare_sectors,
        channel: arguments.channel,
        depth: arguments.bits,
        position: arguments.at,
        palette_position: arguments.palette_at,
    };
    let (input, mut diagnostics) = (&arguments.input, Diagnostics::default());
    let bytes =
        greybox_baker::convert::convert(input, &arguments.output, &options, &mut diagnostics);
    terminal::show_all(&diagnostics);
    let bytes = bytes.ok_or_else(|| anyhow!("cannot convert {}", input.display()))?;
    let kind = Kind::Conversion { input, contents: &bytes };
    let output = Rule::new(arguments.force).named(&arguments.output, kind)?;
    output.write(&bytes)?;
    origin::mark(output.path(), input, &bytes);
    Ok(())
}
