//! The loop in a WAV file's `smpl` chunk, or among its cue points.

use std::collections::HashMap;

use super::loops::{Direction, Loop};
use super::tags::plain_name;
use super::word;
use crate::Error;

// In the `smpl` chunk.
const LOOP_COUNT_AT: usize = 28;
const LOOP_KIND_AT: usize = 40;
const LOOP_START_AT: usize = 44;
const LOOP_LAST_AT: usize = 48;

// In each point of the `cue ` chunk.
const POINT_BYTES: usize = 24;
const POSITION_AT: usize = 4;
const OFFSET_AT: usize = 20;

pub(super) fn sampler_loop(chunk: &[u8], left_out: &mut Vec<Error>) -> Option<Loop> {
    let fields = [LOOP_COUNT_AT, LOOP_KIND_AT, LOOP_START_AT, LOOP_LAST_AT];
    let [Some(count @ 1..), Some(kind), Some(start), Some(last @ 1..)] =
        fields.map(|at| word(chunk, at))
    else {
        return None;
    };
    if count > 1 {
        let message = format!("only the first of the file's {count} loops is used");
        left_out.push(Error::new(message, "remove the others"));
    }
    let direction = match kind {
        1 => Direction::BackAndForth,
        2 => Direction::Backwards,
        _ => Direction::Forwards,
    };
    let end = (last != u32::MAX).then(|| last as usize + 1);
    Some(Loop { start: start as usize, end, direction })
}

struct Point {
    frame: usize,
    /// Of a region, or else 0.
    length: usize,
    /// As [`plain_name`] has it.
    label: String,
}

/// `list` is the `LIST` chunk that names the points, and `frames` the sound's length.
///
/// Points that are named for a loop make it. Otherwise the first point starts it.
pub(super) fn cue_loop(
    cues: &[u8],
    list: &[u8],
    frames: usize,
    left_out: &mut Vec<Error>,
) -> Option<Loop> {
    let points = points(cues, list);
    let (ends, starts): (Vec<_>, Vec<_>) = points
        .iter()
        .filter(|it| it.label.contains("LOOP"))
        .partition(|it| ["END", "STOP", "OUT"].iter().any(|word| it.label.contains(word)));
    let region_end = |point: &Point| (point.length > 0).then_some(point.frame + point.length);
    let named_end = ends.first().map(|it| it.frame);
    if let Some(start) = starts.first() {
        return Some(Loop::forwards(start.frame, named_end.or(region_end(start))));
    }
    if named_end.is_some() {
        return Some(Loop::forwards(0, named_end));
    }
    // Editors mark the start and the end of a sound that has no loop.
    let first = points.first().filter(|it| it.frame < frames)?;
    if first.frame == 0 && region_end(first).is_none_or(|end| end >= frames) {
        return None;
    }
    if points.len() > 1 {
        let message =
            format!("the first of {} markers is taken for the loop's start", points.len());
        let cure = "name the right ones \"loop start\" and \"loop end\", or remove the markers";
        left_out.push(Error::new(message, cure));
    }
    // Several regions are the sections of a piece, of which none is its end.
    Some(Loop::forwards(first.frame, region_end(first).filter(|_| points.len() == 1)))
}

/// In the order in which they sound.
fn points(cues: &[u8], list: &[u8]) -> Vec<Point> {
    let (mut labels, mut lengths) = (HashMap::new(), HashMap::new());
    let mut rest = list.get(4..).unwrap_or_default();
    while let (Some(size), Some(id)) = (word(rest, 4), word(rest, 8)) {
        let Some(body) = rest.get(12..8 + size as usize) else { break };
        match &rest[..4] {
            b"labl" => _ = labels.insert(id, plain_name(&String::from_utf8_lossy(body))),
            b"ltxt" => _ = lengths.insert(id, word(body, 0).unwrap_or(0)),
            _ => {}
        }
        rest = &rest[8 + size as usize..];
        rest = rest.strip_prefix(&[0]).unwrap_or(rest);
    }
    let point = |fields: &[u8; POINT_BYTES]| {
        let [id, position, offset] = [0, POSITION_AT, OFFSET_AT].map(|at| word(fields, at));
        // The offset is the place. A few writers fill in only the position.
        let frame = offset.filter(|&it| it > 0).or(position.filter(|&it| it > 1)).unwrap_or(0);
        let length = lengths.get(&id?).copied().unwrap_or(0);
        let label = labels.get(&id?).cloned().unwrap_or_default();
        Some(Point { frame: frame as usize, length: length as usize, label })
    };
    let listed = cues.get(4..).unwrap_or_default().as_chunks().0.iter();
    let mut points: Vec<_> =
        listed.take(word(cues, 0).unwrap_or(0) as usize).filter_map(point).collect();
    points.sort_by_key(|point| point.frame);
    points
}
