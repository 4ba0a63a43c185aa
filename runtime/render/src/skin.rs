//! Posing a skinned mesh. Its positions and normals are written over those in the pack, which all
//! its instances share, and it is then drawn as any other mesh is.

use core::arch::asm;
use core::mem::take;
use core::ops::Range;

use greybox_hal::gte::{self, Matrix, command};
use greybox_pack::Fixed;
use greybox_pack::animation::AnimatorFlags;
use greybox_pack::math::Vec3;
use greybox_pack::mesh::{Ball, Cluster, LookFlags, Mesh, Renderer};
use greybox_pack::object::Pose;
use greybox_pack::scene::{InPlace, Run, Sections};
use greybox_pack::skeleton::{Group, Joint, Limb, Skin, SkinLevel};
use greybox_sim::animation::skeleton::Multiplier;
use greybox_sim::camera::Viewpoint;
use greybox_sim::world::World;

use crate::Scenery;
use crate::gather::Draw;

/// A pose that reaches farther than this many units would overflow the GTE.
const MOST_REACH: i32 = 30_000;

/// The sections of a pack that pose meshes.
pub struct Skins<'a> {
    pub skins: &'a mut [Skin],
    pub levels: &'a [SkinLevel],
    pub limbs: &'a [Limb],
    /// Room for the largest skeleton.
    pub joints: &'a mut [Joint],
}

impl<'a> Skins<'a> {
    pub fn new(sections: &mut Sections<InPlace<'a>>) -> Self {
        Self {
            skins: take(&mut sections.skins),
            levels: take::<&mut _>(&mut sections.skin_levels),
            limbs: take::<&mut _>(&mut sections.limbs),
            joints: take(&mut sections.joints),
        }
    }
}

/// Uses the GTE's rotation and translation.
pub struct Gte;

impl Multiplier for Gte {
    #[inline(always)]
    fn load(&mut self, joint: &Joint) {
        let [a, b, c, d, e, ..] = *bytemuck::cast_ref::<_, [u32; 8]>(joint);
        gte::set_rotation(&bytemuck::cast([a, b, c, d, e]));
        gte::set_translation(joint.origin);
    }

    #[inline(always)]
    fn turn(&self, vector: [i32; 3]) -> [i32; 3] {
        gte::rotate(vector)
    }

    #[inline(always)]
    fn place(&self, point: [i32; 3]) -> [i32; 3] {
        gte::set_vector(point);
        gte::multiply::<{ command::TRANSFORM }>()
    }
}

/// Takes as many of `draws` as can be drawn together, and poses the first if it is skinned. The rest
/// are not.
#[inline]
pub fn take_run<'d>(
    draws: &mut &'d [Draw],
    scenery: &mut Scenery,
    world: &mut World,
    viewpoint: &Viewpoint,
) -> &'d [Draw] {
    if scenery.skins.skins.is_empty() {
        return take(draws);
    }
    let skinned = |draw: &Draw, scenery: &Scenery| {
        let index = draw.index().wrapping_sub(scenery.instances.len());
        scenery
            .renderers
            .get(index)
            .filter(|it| it.look.flags.contains(LookFlags::SKINNED))
            .and(Some(index))
    };
    let others = draws.iter().skip(1).take_while(|draw| skinned(draw, scenery).is_none()).count();
    let run = draws.split_off(..draws.len().min(1 + others)).unwrap_or_default();
    match run.first().and_then(|draw| skinned(draw, scenery)) {
        Some(renderer) if !pose(scenery, renderer, world, viewpoint) => &run[1..],
        _ => run,
    }
}

/// Gives a renderer's mesh the pose of its object's animator, at the level of detail that its
/// distance calls for. False if it is not to be drawn.
#[inline(never)]
fn pose(
    scenery: &mut Scenery,
    renderer: usize,
    World { animation, objects, .. }: &mut World,
    viewpoint: &Viewpoint,
) -> bool {
    let Scenery { renderers, meshes, levels, geometry, skins, .. } = scenery;
    let Renderer { look, object, unscale, .. } = &renderers[renderer];
    let Some(animator) = animation.find(*object, true).map(|index| &animation.animators[index])
    else {
        return false;
    };
    let found = skins.skins.binary_search_by_key(&look.mesh.into(), |skin| skin.mesh);
    let (Ok(index), true) = (found, animator.flags.contains(AnimatorFlags::ENABLED)) else {
        return false;
    };
    let (skin, mesh) = (&mut skins.skins[index], &mut meshes[usize::from(look.mesh)]);
    let all = &levels[skin.levels.range()];
    let mut level = 0;
    if all.len() > 1 {
        let pixel_size = pixel_size(mesh, objects.world(*object), *unscale, viewpoint);
        level = all.iter().rposition(|level| level.pixel_size <= pixel_size).unwrap_or(0);
    }
    let chosen = Run { first: skin.levels.first + level as u16, count: 1 };
    if skin.blend == animator.blend && mesh.levels == chosen {
        return true;
    }

    animation.poser(animator.subject as usize, &animator.blend).pose(skins.joints, &mut Gte);
    let Some((bounds, extent)) = bounds(&skins.limbs[skin.limbs.range()], skins.joints) else {
        return false;
    };
    (skin.blend, mesh.levels, mesh.bounds, mesh.extent) = (animator.blend, chosen, bounds, extent);
    let words = all[level].cluster_count as usize * size_of::<Cluster>() / 4;
    let clusters = &mut geometry[all[level].clusters as usize..][..words];
    bytemuck::cast_slice_mut(clusters).iter_mut().for_each(|it: &mut Cluster| it.bounds = bounds);

    let SkinLevel { groups, words } = skins.levels[skin.first_level as usize + level];
    follow(&animation.motion[groups as usize..][..words as usize], skins.joints, geometry);
    true
}

/// As [`Level::pixel_size`](greybox_pack::mesh::Level::pixel_size), at the object's origin.
#[inline(never)]
fn pixel_size(mesh: &Mesh, pose: &Pose, unscale: Vec3, viewpoint: &Viewpoint) -> u32 {
    let depth = (pose.position - viewpoint.position).along(viewpoint.axes.0[2]);
    let metres = depth.max(Fixed::ZERO).to_bits() as u32 / viewpoint.focal_length as u32;
    let unscaled =
        (metres << 8) / (pose.scale.largest().wrapping_mul(unscale.x).to_bits() as u32 >> 8).max(1);
    ((u64::from(unscaled) << mesh.unit_bits) >> 12) as u32
}

/// A ball around the posed limbs, and how far it reaches from the origin. The renderer counts on
/// every vertex being inside it.
#[inline(never)]
fn bounds(limbs: &[Limb], joints: &[Joint]) -> Option<(Ball, i32)> {
    let (mut least, mut most) = ([i32::MAX; 3], [i32::MIN; 3]);
    for limb in limbs {
        let (joint, Ball { center: [x, y, z], radius }) =
            (&joints[limb.bone as usize], limb.bounds);
        Gte.load(joint);
        let center = Gte.place([x.into(), y.into(), z.into()]);
        let mut radius = i32::from(radius);
        if joint.is_scaled.is_on() {
            radius = (radius * stretch(joint)) >> 8;
        }
        // The slack covers the rounding of the matrices.
        radius += (radius >> 5) + 4;
        for axis in 0..3 {
            least[axis] = least[axis].min(center[axis] - radius);
            most[axis] = most[axis].max(center[axis] + radius);
        }
    }
    let length = |vector| Vec3::from_bits(vector).split().map_or(0, |it| it.1.to_bits()) + 2;
    let halfway = |sign: i32| [0, 1, 2].map(|axis| (most[axis] + sign * least[axis]) / 2);
    let (center, radius) = (halfway(1), length(halfway(-1)));
    let extent = length(center) + radius;
    let ball = Ball { center: center.map(|part| part as i16), radius: radius as u16 };
    (!limbs.is_empty() && extent < MOST_REACH).then_some((ball, extent))
}

/// At least the most that the matrix lengthens anything, in 256ths.
#[inline(never)]
fn stretch(joint: &Joint) -> i32 {
    let (mut rows, mut columns) = ([0; 3], [0; 3]);
    for (index, part) in joint.rows.as_flattened().iter().enumerate() {
        rows[index / 3] += i32::from(*part).abs();
        columns[index % 3] += i32::from(*part).abs();
    }
    let largest = |[a, b, c]: [i32; 3]| a.max(b).max(c);
    ((largest(rows) + largest(columns)) >> 5) + 1
}

#[inline(never)]
fn follow(mut groups: &[u32], joints: &[Joint], geometry: &mut [u32]) {
    let geometry = geometry.as_mut_ptr();
    while let Some((head, rest)) = groups.split_first_chunk::<{ size_of::<Group>() / 4 }>() {
        let group: &Group = bytemuck::cast_ref(head);
        let (positions, rest) = rest.split_at(2 * usize::from(group.positions));
        let (normals, rest) = rest.split_at(2 * usize::from(group.normals));
        let joint = &joints[group.bone as usize];
        Gte.load(joint);
        // SAFETY: the baker writes only targets that are the mesh's triples and shades.
        unsafe {
            place(positions.as_chunks().0, geometry.add(group.position_base as usize).cast());
            if joint.is_scaled.is_on() {
                load_without_scale(joint);
            }
            turn(normals.as_chunks().0, geometry.add(group.normal_base as usize).cast());
        }
        groups = rest;
    }
}

/// Runs a matrix command on each follower, loading the next while the GTE works. `$store` has the
/// target in `$9`, and its last instruction goes in the branch's delay slot.
macro_rules! each {
    ($followers:expr, $base:expr, $command:expr, [$($store:literal),*], $last:literal) => {
        if let Range { start, end } = $followers.as_ptr_range() && start != end {
            asm!(
                ".set push", ".set noreorder", ".set noat",
                "lw $14, 4($2)", "lw $13, 0($2)",
                "1: mtc2 $14, $1", "mtc2 $13, $0", "srl $9, $14, 16", "addiu $2, $2, 8",
                ".word {command}",
                "lw $14, 4($2)", "lw $13, 0($2)",
                $($store,)*
                "bne $2, $3, 1b", $last,
                ".set pop",
                command = const $command, inout("$2") start => _, in("$3") end, in("$4") $base,
                out("$8") _, out("$9") _, out("$10") _, out("$11") _, out("$12") _, out("$13") _, out("$14") _,
                options(nostack),
            );
        }
    };
}

/// # Safety
/// Each follower's target, from `base`, must be that of a position in a `Triple`.
#[inline(always)]
unsafe fn place(followers: &[[u32; 2]], base: *mut u8) {
    // SAFETY: a triple's three X and Y pairs are followed by its three Z, and the target's low bits
    // say which. The words that are loaded from past the end are in the pack, and are not used.
    unsafe {
        each!(
            followers,
            base,
            command::TRANSFORM,
            [
                "andi $8, $9, 3",
                "subu $9, $9, $8",
                "addu $9, $9, $4",
                "sll $8, $8, 1",
                "subu $8, $9, $8",
                "mfc2 $10, $25",
                "mfc2 $11, $26",
                "mfc2 $12, $27",
                "sh $10, 0($9)",
                "sh $11, 2($9)"
            ],
            "sh $12, 12($8)"
        );
    }
}

/// # Safety
/// Each follower's target, from `base`, must be a `LitShade`.
#[inline(always)]
unsafe fn turn(followers: &[[u32; 2]], base: *mut u8) {
    // SAFETY: a shade starts with X and Y, and its last byte is Z. Loading is as above.
    unsafe {
        each!(
            followers,
            base,
            command::ROTATE,
            [
                "addu $9, $9, $4",
                "mfc2 $10, $9",
                "mfc2 $11, $10",
                "mfc2 $12, $11",
                "sra $10, $10, 3",
                "sra $11, $11, 3",
                "sra $12, $12, 8",
                "sh $10, 0($9)",
                "sh $11, 2($9)"
            ],
            "sb $12, 7($9)"
        );
    }
}

#[inline(never)]
fn load_without_scale(Joint { rows, .. }: &Joint) {
    let axis = |i: usize| {
        let column = Vec3::from_bits([rows[0][i].into(), rows[1][i].into(), rows[2][i].into()]);
        column.split().map_or([0; 3], |(direction, _)| direction.to_q12())
    };
    gte::set_rotation(&Matrix::from_columns([0, 1, 2].map(axis)));
}
