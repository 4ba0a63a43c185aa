//! Clips as whole poses at even steps, which the console plays several times faster than keys.

use bytemuck::cast_slice;
use glam::{Affine3A, Vec3A};
use greybox_animation::records::Clip;
use greybox_animation::records::skeleton::Poses;
use greybox_render::records::bones::{Joint, ONE};
use greybox_scene::moment::Moment;

use super::Animation;
use super::rigging::{Rigging, Sampled};

/// For all of a scene's clips. Those that do not fit are played from their keys.
const BUDGET_BYTES: usize = 128 * 1024;
const MOST_STEPS_A_SECOND: f64 = 30.0;
/// A clip that strays by more than this many times the tolerance, even with the most steps, jumps
/// or spins too fast for poses to be mixed.
const WORST_MISS: f32 = 5.0;
/// How many of the largest numbers of steps are compared, if none meets the tolerance.
const LAST_RESORTS: usize = 16;
/// The clips that a character plays most of the time.
const GAITS: [&str; 3] = ["idle", "walk", "run"];

/// A take's poses, which may or may not be stored.
pub(crate) struct Candidate {
    /// As [`identity`] gives it for the clips that play it.
    take: (u32, Moment),
    rate: u32,
    joints: Vec<Joint>,
}

impl Candidate {
    /// With as few steps as move no vertex by more than `tolerance`, a share of the model's size.
    pub(crate) fn new(
        rigging: &Rigging,
        take: &Sampled,
        clip: &Clip,
        tolerance: f32,
    ) -> Option<Self> {
        if take.is_scaled() {
            return None;
        }
        let allowed = tolerance * rigging.size as f32;
        let seconds = f64::from(clip.length.0) / f64::from(Moment::SECOND);
        let most = ((seconds * MOST_STEPS_A_SECOND).round() as usize).max(1);
        let affordable = BUDGET_BYTES / (rigging.bones.len() * size_of::<Joint>()) - 1;
        let pose_at = |share: f64| take.pose(&rigging.bones, share);
        let truths: Vec<_> = take.shares().map(|share| (share, pose_at(share))).collect();
        let worst_miss = |steps: usize, allowed: f32| {
            (0..steps).try_fold(0.0, |worst: f32, step| {
                let [start, middle, end] =
                    [0.0, 0.5, 1.0].map(|it| (step as f64 + it) / steps as f64);
                let (from, to) = (pose_at(start), pose_at(end));
                let miss = |(share, truth): &(f64, Vec<Affine3A>)| {
                    miss(rigging, [&from, &to], ((share - start) / (end - start)) as f32, truth)
                };
                let later = &truths[truths.partition_point(|it| it.0 < start)..];
                let within = later.iter().take_while(|it| it.0 < end).map(miss);
                let worst = within.fold(miss(&(middle, pose_at(middle))).max(worst), f32::max);
                (worst <= allowed).then_some(worst)
            })
        };
        let choices = 1..=most.min(affordable);
        let steps =
            choices.clone().find(|&it| worst_miss(it, allowed).is_some()).or_else(|| {
                // The most steps are not the best if a few less fall on the clip's own keys.
                let finest = choices.rev().take(LAST_RESORTS);
                let misses =
                    finest.filter_map(|it| Some((worst_miss(it, WORST_MISS * allowed)?, it)));
                misses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, steps)| steps)
            })?;

        // Just short of the last step at the clip's end, so that there is always a next pose.
        let rate = ((((steps as u64) << 32) - 1) / clip.length.0 as u64) as u32;
        let share =
            |step: usize| step as f64 * 32f64.exp2() / f64::from(rate) / f64::from(clip.length.0);
        let metre = (rigging.unit_bits as f32).exp2();
        let frames = (0..=steps).flat_map(|step| pose_at(share(step).min(1.0)));
        Some(Self {
            take: identity(clip),
            rate,
            joints: frames.map(|it| joint(&it, metre)).collect(),
        })
    }
}

/// The same for clips that have the same poses. Those that stand still share their keys, however
/// long they last.
fn identity(clip: &Clip) -> (u32, Moment) {
    (clip.bones, clip.length)
}

/// Stores as many as the budget allows, those that are likeliest to play first.
pub(crate) fn store(animation: &mut Animation, mut candidates: Vec<Candidate>) {
    candidates.sort_by_cached_key(|it| (unlikeliness(animation, it), it.joints.len()));
    let sections = &mut animation.sections;
    let mut room = BUDGET_BYTES;
    for Candidate { take, rate, joints } in candidates {
        if sections.clips.iter().any(|clip| identity(clip) == take && clip.poses.rate != 0) {
            continue;
        }
        let Some(left) = room.checked_sub(size_of_val(&*joints)) else { continue };
        room = left;
        let poses = Poses { offset: sections.motion.len() as u32, rate };
        sections.motion.extend(cast_slice::<_, u32>(&joints));
        for clip in sections.clips.iter_mut().filter(|clip| identity(clip) == take) {
            clip.poses = poses;
        }
    }
}

fn unlikeliness(animation: &Animation, candidate: &Candidate) -> Option<usize> {
    let sections = &animation.sections;
    let of_clip = |clip: usize| {
        let name = animation.clip_names[clip].to_lowercase();
        // Blender puts the armature's name first.
        let name = name.rsplit('|').next().unwrap_or(&name);
        let reasons = [
            sections.animators.iter().any(|it| usize::from(it.blend.now.clip) == clip),
            GAITS.iter().any(|gait| name.starts_with(gait)),
            GAITS.iter().any(|gait| name.contains(gait)),
        ];
        reasons.iter().take_while(|&&holds| !holds).count()
    };
    let clips = 0..sections.clips.len();
    clips.filter(|&clip| identity(&sections.clips[clip]) == candidate.take).map(of_clip).min()
}

/// How far a mix of two poses puts any vertex from where `truth` does.
fn miss(rigging: &Rigging, [from, to]: [&[Affine3A]; 2], along: f32, truth: &[Affine3A]) -> f32 {
    let misses = rigging.bones.iter().enumerate().flat_map(|(index, bone)| {
        bone.extremes.iter().map(move |&point| {
            let [from, to, truth] = [from, to, truth].map(|it| it[index].transform_point3(point));
            from.lerp(to, along).distance(truth)
        })
    });
    misses.fold(0.0, f32::max)
}

fn joint(frame: &Affine3A, metre: f32) -> Joint {
    let rounded = |vector: Vec3A| vector.round().as_ivec3().to_array();
    let [x, y, z] = [0, 1, 2].map(|axis| rounded(frame.matrix3.col(axis) * ONE as f32));
    Joint::new([x, y, z, rounded(frame.translation * metre)])
}
