//! Input files: a line per change, with a tick number and what is held from then on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fmt, fs};

use greybox_game::instruments::{Cue, Mark};

use crate::{Button, Error, PadState, Result};

const STICKS: [&str; 2] = ["left_stick", "right_stick"];

/// The state of both pads at every tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputScript {
    /// In rising order of tick.
    changes: Vec<(u32, [PadState; 2])>,
}

/// What is wrong with one word of a line.
struct Mistake<'a> {
    word: &'a str,
    message: String,
    cure: String,
}

impl InputScript {
    /// Reads an input file in UTF-8, or in UTF-16 with a byte-order mark.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = fs::read(path).map_err(|error| Error::file(path, error))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        Self::parse(&text, &path.display().to_string())
    }

    /// `file` is what errors call the text.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let mut script = Self::default();
        let text = text.replace("\r\n", "\n");
        for (index, line) in text.split(['\n', '\r']).enumerate() {
            script.add_line(line).map_err(|Mistake { word, message, cure }| {
                let offset = word.as_ptr().addr() - line.as_ptr().addr();
                Error::Input {
                    message,
                    file: file.to_owned(),
                    line: index + 1,
                    column: (line[..offset].chars().count() + 1).min(u16::MAX.into()),
                    text: line.replace('\t', " "),
                    cure,
                }
            })?;
        }
        Ok(script)
    }

    /// The first and the second pad. Before the first line, nothing is held.
    pub fn at(&self, tick: u32) -> [PadState; 2] {
        let begun = self.changes.partition_point(|&(start, _)| start <= tick);
        self.changes[..begun].last().map(|&(_, pads)| pads).unwrap_or_default()
    }

    /// From `tick` on, holds `pads` in place of whatever the script said.
    pub(crate) fn hold_from(&mut self, tick: u32, pads: [PadState; 2]) {
        self.changes.truncate(self.changes.partition_point(|&(start, _)| start < tick));
        if self.at(tick) != pads {
            self.changes.push((tick, pads));
        }
    }

    /// The tick of the last change.
    pub fn last_tick(&self) -> u32 {
        self.changes.last().map_or(0, |change| change.0)
    }

    /// The script as a game carries it, with a mark at each of these ticks.
    pub fn cues(&self, marks: &BTreeMap<u32, Mark>) -> Vec<Cue> {
        let ticks: BTreeSet<_> =
            self.changes.iter().map(|it| it.0).chain(marks.keys().copied()).collect();
        let cue = |tick| Cue {
            tick,
            pads: self.at(tick).map(PadState::recorded),
            mark: marks.get(&tick).copied().unwrap_or(Mark::NONE),
        };
        ticks.into_iter().map(cue).collect()
    }

    fn add_line<'a>(&mut self, line: &'a str) -> std::result::Result<(), Mistake<'a>> {
        let content = line.split_once('#').map_or(line, |(content, _)| content);
        let mut words = content.split_whitespace();
        let Some(word) = words.next() else { return Ok(()) };
        let tick: u32 = word.parse().map_err(|_| Mistake {
            word,
            message: if word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit()) {
                format!("tick {word} is out of range")
            } else {
                format!("\"{word}\" is not a tick number")
            },
            cure: "start the line with a whole number, as in \"30 up cross\"".into(),
        })?;
        if let Some(&(previous, _)) = self.changes.last().filter(|change| change.0 >= tick) {
            return Err(Mistake {
                word,
                message: format!("tick {tick} does not come after tick {previous}"),
                cure: "write one line for each tick, in rising order".into(),
            });
        }
        let mut pads = [PadState::default(); 2];
        for word in words {
            match word.strip_prefix("2:") {
                Some(word) => apply(word, &mut pads[1])?,
                None => apply(word.strip_prefix("1:").unwrap_or(word), &mut pads[0])?,
            }
        }
        self.changes.push((tick, pads));
        Ok(())
    }
}

/// The text of an input file that reads back the same.
impl fmt::Display for InputScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (tick, pads) in &self.changes {
            write!(f, "{tick}")?;
            for (prefix, pad) in ["", "2:"].into_iter().zip(pads) {
                for (name, _) in Button::NAMED.iter().filter(|it| pad.holds(it.1)) {
                    write!(f, " {prefix}{name}")?;
                }
                let sticks = STICKS.into_iter().zip([pad.left_stick, pad.right_stick]);
                for (name, [x, y]) in sticks.filter(|it| it.1 != [0.0; 2]) {
                    write!(f, " {prefix}{name}={x},{y}")?;
                }
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

fn apply<'a>(word: &'a str, pad: &mut PadState) -> std::result::Result<(), Mistake<'a>> {
    let lowercase = word.to_lowercase();
    if let Some(&(_, button)) = Button::NAMED.iter().find(|(name, _)| *name == lowercase) {
        pad.press(button);
        return Ok(());
    }
    let (name, value) = lowercase.split_once('=').unwrap_or((&lowercase, ""));
    let stick = match STICKS.iter().position(|stick| *stick == name) {
        Some(0) => &mut pad.left_stick,
        Some(_) => &mut pad.right_stick,
        None => {
            let message = format!("no button or stick is named \"{word}\"");
            return Err(Mistake { word, message, cure: suggestion(name) });
        }
    };
    let cure = format!("give x and y from -1 to 1, without spaces, as in {name}=0.5,-1");
    let axes = value.split_once(',').and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
    match axes {
        None => Err(Mistake { word, message: format!("{name} needs two numbers"), cure }),
        Some(axes) if axes.iter().all(|axis| (-1.0..=1.0).contains(axis)) => {
            *stick = axes;
            Ok(())
        }
        Some(_) => Err(Mistake { word, message: format!("{name} is out of range"), cure }),
    }
}

fn suggestion(typed: &str) -> String {
    let names: Vec<_> = Button::NAMED.iter().map(|&(name, _)| name).chain(STICKS).collect();
    let nearest = names.iter().map(|name| (strsim::damerau_levenshtein(typed, name), name)).min();
    match nearest {
        Some((distance, name)) if distance > 0 && distance <= typed.len() / 3 => {
            format!("did you mean \"{name}\"?")
        }
        _ => format!("use one of {}", names.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> InputScript {
        InputScript::parse(text, "moves.txt").unwrap()
    }

    #[test]
    fn a_line_holds_until_the_next() {
        let script = parse("30 up # walk\n\n90 up cross\n120 left_stick=0,-1 right_stick=0.5,0");
        assert_eq!(script.at(29), [PadState::default(); 2]);
        assert!(script.at(30)[0].holds(Button::Up) && !script.at(89)[0].holds(Button::Cross));
        assert!(script.at(90)[0].holds(Button::Cross));
        let last = script.at(u32::MAX)[0];
        assert_eq!((last.buttons, last.left_stick, last.right_stick), (0, [0., -1.], [0.5, 0.]));
    }

    #[test]
    fn a_prefix_addresses_the_second_pad() {
        let [first, second] = parse("0 start 2:cross 2:left_stick=1,0").at(0);
        assert!(first.holds(Button::Start) && !first.holds(Button::Cross));
        assert!(second.holds(Button::Cross) && !second.holds(Button::Start));
        assert_eq!((first.left_stick, second.left_stick), ([0., 0.], [1., 0.]));
    }

    #[test]
    fn a_script_is_written_as_it_is_read() {
        let text = "3 up cross left_stick=0.25,-1 2:start\n9\n";
        assert_eq!(parse(text).to_string(), text);
    }

    #[test]
    fn windows_encodings_read_the_same() {
        let text = "\u{feff}0\r\n30 Up\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let load = |bytes: &[u8]| {
            fs::write(&file, bytes).unwrap();
            InputScript::load(file.path())
        };
        for bytes in [text.as_bytes(), &little, &big, b"0 # caf\xe9\r30 up"] {
            assert_eq!(load(bytes).unwrap(), parse("0\n30 up"));
        }
        for unreadable in [&little[2..], &big[2..], b"0 \xc3("] {
            assert!(matches!(load(unreadable), Err(Error::Input { line: 1, .. })));
        }
    }

    #[test]
    fn mistakes_name_their_place_and_cure() {
        for (text, place, words) in [
            ("0\n30 up cros", "moves.txt:2:7", "did you mean \"cross\"?"),
            ("0 2:jump", "moves.txt:1:5", "use one of up, down"),
            ("up", "moves.txt:1:1", "not a tick number"),
            ("99999999999 up", "moves.txt:1:1", "out of range"),
            ("30\n 20 up", "moves.txt:2:2", "does not come after tick 30"),
            ("0 left_stick=0, 1", "moves.txt:1:3", "needs two numbers"),
            ("0 left_stick=2,0", "moves.txt:1:3", "out of range"),
            ("0 right_stick=nan,0", "moves.txt:1:3", "out of range"),
        ] {
            let error = InputScript::parse(text, "moves.txt").unwrap_err().to_string();
            assert!(error.contains(place) && error.contains(words), "{error}");
        }
    }
}
