//! The fixed-point shape tests beside `parry3d`'s, on seeded poses.

use emu_tests::scaled;
use fastrand::Rng;
use greybox_pack::Fixed;
use greybox_pack::math::{self, Axes, Direction, Unit};
use greybox_physics::collision::cast::Cast;
use greybox_physics::collision::contact;
use greybox_physics::convex::{Convex, ConvexKind};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{self, Ray, ShapeCastOptions};
use parry3d::shape::SharedShape;

/// In metres, for shapes of up to 4 m.
const TOLERANCE: f32 = 0.01;

fn between(random: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * random.f32()
}

fn vector(random: &mut Rng, least: f32, most: f32) -> Vector {
    Vector::from_array([(); 3].map(|()| between(random, least, most)))
}

fn fixed(vector: Vector) -> math::Vec3 {
    emu_tests::simulation::fixed(vector.to_array().into())
}

fn direction(vector: Vector) -> Direction {
    Direction(vector.to_array().map(Unit::from_num))
}

/// A sphere, a capsule, a box or a triangle, in both forms.
fn shape(kind: u8, random: &mut Rng) -> (Convex, Pose, SharedShape) {
    let rotation = Rotation::from_scaled_axis(vector(random, -3.0, 3.0));
    let (origin, size) = (vector(random, -2.0, 2.0), vector(random, 0.2, 1.5));
    let axes = Axes(Vector::AXES.map(|axis| direction(rotation * axis)));
    let round = |stretch| {
        Convex::capsule(
            fixed(origin),
            &axes,
            Fixed::from_num(stretch),
            Fixed::from_num(size.x / 2.0),
        )
    };
    let (ours, theirs) = match kind {
        0 => (round(0.0), SharedShape::ball(size.x / 2.0)),
        1 => (round(size.y), SharedShape::capsule_y(size.y, size.x / 2.0)),
        2 => (
            Convex::new(ConvexKind::BOX, fixed(origin), &axes, fixed(size)),
            SharedShape::cuboid(size.x, size.y, size.z),
        ),
        _ => (
            Convex::triangle(fixed(origin), &axes, fixed(size)),
            SharedShape::triangle(Vector::NEG_X * size.x, Vector::Y * size.y, Vector::X * size.z),
        ),
    };
    (ours, Pose::from_parts(origin, rotation), theirs)
}

#[test]
fn gaps_and_overlaps_agree_with_floating_point() {
    let (mut random, mut overlaps) = (Rng::with_seed(5), 0);
    for case in 0..scaled(3000, 60_000) {
        let kinds = [random.u8(..3), random.u8(..4)];
        let [(ours, pose, theirs), (piece, piece_pose, their_piece)] =
            kinds.map(|it| shape(it, &mut random));
        let exact = query::distance(&pose, &*theirs, &piece_pose, &*their_piece).unwrap().distance;
        let far = Fixed::from_num(20);
        let gap: f32 = contact::between(&ours, &piece, far, far).unwrap().distance.to_num();
        let said = format!("case {case}, {kinds:?}: {gap} for {exact}");
        overlaps += u32::from(exact == 0.0);
        assert!(gap <= exact + TOLERANCE && (exact < 4.0 * TOLERANCE || gap > 0.0), "{said}");
        // Between corners of flat shapes, ours is the gap along one axis.
        assert!(
            exact == 0.0 || kinds.iter().all(|&it| it >= 2) || gap >= exact - TOLERANCE,
            "{said}"
        );
    }
    assert!(overlaps > 300);
}

#[test]
fn rays_and_sphere_casts_agree_with_floating_point() {
    let (mut random, mut hits) = (Rng::with_seed(6), 0);
    for case in 0..scaled(3000, 60_000) {
        let (kind, radius) =
            (random.u8(..4), if random.bool() { 0.0 } else { between(&mut random, 0.1, 0.6) });
        let (piece, pose, theirs) = shape(kind, &mut random);
        let origin = vector(&mut random, -1.0, 1.0).normalize() * 8.0;
        let way = (pose.translation + vector(&mut random, -1.0, 1.0) - origin).normalize();
        let sweep = |radius: f32| {
            let (start, ball) = (Pose::from_translation(origin), SharedShape::ball(radius));
            let hit = query::cast_shapes(
                &start,
                way,
                &*ball,
                &pose,
                Vector::ZERO,
                &*theirs,
                ShapeCastOptions::default(),
            );
            hit.unwrap().map(|it| it.time_of_impact)
        };
        let cast = Cast {
            origin: fixed(origin),
            direction: direction(way),
            length: Fixed::from_num(20),
            radius: Fixed::from_num(radius),
        };
        let said = format!("case {case}, kind {kind}, radius {radius}");
        // A glancing hit moves far along the cast for a small error across it, so gaps are compared.
        match cast.against(&piece) {
            Some((distance, _)) => {
                let gap =
                    theirs.distance_to_point(&pose, origin + way * distance.to_num::<f32>(), false);
                assert!((gap - radius).abs() <= TOLERANCE, "{said}: {gap}");
                // Now and then `parry3d` misses with one size of ball where it hits with a ray.
                let wider =
                    sweep(radius + 2.0 * TOLERANCE).or_else(|| sweep(radius + 3.0 * TOLERANCE));
                assert!(
                    wider.is_some_and(|it| it <= distance.to_num::<f32>() + TOLERANCE),
                    "{said}"
                );
                hits += 1;
            }
            None if radius > 0.0 => assert_eq!(sweep(radius - 2.0 * TOLERANCE), None, "{said}"),
            None => {
                let offsets = Vector::AXES.map(|axis| [axis, -axis]);
                let misses = |offset: &Vector| {
                    theirs
                        .cast_ray(&pose, &Ray::new(origin + *offset * TOLERANCE, way), 20.0, true)
                        .is_none()
                };
                assert!(offsets.as_flattened().iter().any(misses), "{said}");
            }
        }
    }
    assert!(hits > 1000);
}
