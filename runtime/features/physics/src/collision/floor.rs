//! The highest surface straight below a point, for a shadow to lie on.

use greybox_gate::gate;
use greybox_pack::arithmetic::{along, divide, millimetres, percent};
use greybox_pack::math::{Direction, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::floor::{Floor, Floors, Survey};
use greybox_scene::objects::Objects;

use super::cast::Cast;
use super::contact::{local_up, offset, to_local};
use super::{Colliders, tree};
use crate::convex::{Bounds, Convex, ConvexKind, Grid, Window};
use crate::records::collider::{ColliderFlags as Flags, ColliderId, ColliderNode};

/// A surface whose normal has a smaller Y than this is a wall.
const LEAST_UPRIGHT: Unit = percent(49);
/// Faces are this much wider, so that no shadow slips between two that meet.
const SEAM: Fixed = millimetres(20);
/// Most floors are this near, which spares a search through the storeys below.
const NEAR: Fixed = millimetres(2000);
/// Pieces are not tried from farther above than this, which is within the range of the products.
const FARTHEST: Fixed = Fixed::from_bits(2000 << 16);

struct Probe<'g> {
    grid: &'g Grid,
    from: Vec3,
    /// The height that a surface must be above.
    bottom: Fixed,
    normal: Option<Direction>,
}

impl Colliders<'_> {
    /// Has shadows look for their floors again. Call it after showing or hiding something that may
    /// be one.
    pub fn revise_floors(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    #[inline(never)]
    fn probe_tree(
        &self,
        nodes: &[ColliderNode],
        window: Window,
        ignore: ObjectId,
        objects: &Objects,
        probe: &mut Probe,
    ) {
        for node in tree::leaves(nodes, &window) {
            let collider = ColliderId(node.item);
            let instance = self.instance(collider);
            let (object, flags) = match self.records.get(collider.index()) {
                Some(record) => (record.object, record.flags),
                None => (self.meshes.object(instance), Flags::MESH),
            };
            let is_solid = flags.contains(Flags::ENABLED) && objects.is_active(object);
            if flags.contains(Flags::TRIGGER)
                || !is_solid && !objects.is_drawn(object)
                || objects.is_within(object, ignore)
            {
                continue;
            }
            if flags.contains(Flags::MESH) {
                self.meshes.gather(instance, &node.bounds, window, |_, shape, bounds| {
                    probe.lower_onto(shape, bounds);
                });
            } else {
                probe.lower_onto(self.shape(collider), &node.bounds);
            }
        }
    }
}

/// Static floors are static colliders, and the drawn ground that has none. Platforms and bodies
/// are the floors that move.
impl Floors for Colliders<'_> {
    fn survey(&self, objects: &Objects) -> Survey {
        Survey {
            revision: self.revision.wrapping_add(objects.switches()),
            lowest: self.settings.lowest,
            has_moving_floors: self.has_moving_floors,
        }
    }

    #[gate(scenery, blob_shadows)]
    fn static_floor(
        &self,
        from: Vec3,
        bottom: Fixed,
        ignore: ObjectId,
        objects: &Objects,
    ) -> Floor {
        let grid = &self.settings.grid;
        let (mut top, mut least) = (from.y, bottom.max(from.y.saturating_sub(NEAR)));
        loop {
            let mut probe = Probe { grid, from, bottom: least, normal: None };
            let window = self.window(Vec3 { y: least, ..from }, Vec3 { y: top, ..from });
            self.probe_tree(self.nodes, window, ignore, objects, &mut probe);
            if !self.ground_nodes.is_empty() {
                self.probe_tree(self.ground_nodes, window, ignore, objects, &mut probe);
            }
            if probe.normal.is_some() || least == bottom {
                return probe.floor().unwrap_or(Floor::NONE);
            }
            (top, least) = (least, bottom);
        }
    }

    #[gate(scenery, blob_shadows)]
    fn moving_floor(
        &self,
        from: Vec3,
        bottom: Fixed,
        ignore: ObjectId,
        objects: &Objects,
    ) -> Option<Floor> {
        let mut probe = Probe { grid: &self.settings.grid, from, bottom, normal: None };
        let window = self.window(Vec3 { y: bottom, ..from }, from);
        for &index in self.live(false) {
            let record = &self.records[index as usize];
            if window.overlaps(&record.bounds)
                && !record.flags.contains(Flags::CHARACTER)
                && !objects.is_within(record.object, ignore)
            {
                probe.lower_onto(&self.posed(ColliderId(index as u16), objects), &record.bounds);
            }
        }
        probe.floor()
    }
}

impl Probe<'_> {
    #[inline(always)]
    fn floor(&self) -> Option<Floor> {
        self.normal.map(|normal| Floor { height: self.bottom, normal })
    }

    #[inline(never)]
    fn lower_onto(&mut self, shape: &Convex, bounds: &Bounds) {
        let top = self.grid.top(bounds);
        if top <= self.bottom || self.from.y.saturating_sub(top) > FARTHEST {
            return;
        }
        let found = match shape.kind {
            ConvexKind::CAPSULE => onto_curve(shape, self.from),
            _ => onto_face(shape, self.from),
        };
        if let Some((fall, normal)) = found
            && self.from.y.saturating_sub(fall) > self.bottom
        {
            (self.bottom, self.normal) = (self.from.y - fall, Some(normal));
        }
    }
}

/// How far the point falls, and the normal where it lands.
#[inline(always)]
fn onto_face(shape: &Convex, from: Vec3) -> Option<(Fixed, Direction)> {
    let (start, up, is_flat) = (to_local(shape, from), local_up(shape), shape.kind.is_flat());
    for axis in if is_flat { 2 } else { 0 }..3 {
        let upright = up.0[axis];
        if upright.abs() < LEAST_UPRIGHT {
            continue;
        }
        let (height, half) = (start.to_bits()[axis], shape.size.to_bits()[axis]);
        let above = if upright < 0 { -height } else { height } - if is_flat { 0 } else { half };
        let fall = divide(Fixed::from_bits(above), upright.abs());
        if above >= 0 && offset(shape, start - along(up, fall)).longest() <= SEAM {
            return Some((fall, if upright < 0 { -shape.axis(axis) } else { shape.axis(axis) }));
        }
    }
    None
}

#[inline(never)]
fn onto_curve(shape: &Convex, origin: Vec3) -> Option<(Fixed, Direction)> {
    let ray = Cast { origin, direction: -Direction::Y, length: FARTHEST, radius: Fixed::ZERO };
    ray.against_in_its_space(shape).filter(|(_, normal)| normal.0[1] >= LEAST_UPRIGHT)
}
