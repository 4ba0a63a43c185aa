//! Furniture from many sides: what the console's sorting paints, against what a depth buffer does.

mod furniture;
mod painter;

use std::collections::HashMap;
use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, vec3};
use greybox_order::{Face, Placement, Scene, order};

use self::furniture::{Model, floor, room};
use self::painter::{Drawn, Splitting, Tally, faces};

const VIEWS: u32 = 48;

/// Numbers from 0 to 1. Irrational steps spread them evenly.
fn dice(number: u32) -> [f32; 7] {
    [2.0_f32, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0].map(|it| (0.5 + number as f32 * it.sqrt()).fract())
}

/// Looks at what is near the origin, with a character standing close to it.
fn look(scenery: &[Drawn], model: &Model) -> Tally {
    let mut tally = Tally::default();
    for number in 0..VIEWS {
        let [turn, far, high, across, up, ..] = dice(number);
        let (sin, cos) = ((turn - 0.5) * if model.has_wall { 2.8 } else { TAU }).sin_cos();
        let eye = vec3(sin, 0.0, cos) * (2.6 + 4.4 * far * far) + Vec3::Y * (0.5 + 2.7 * high);
        if model.solids.iter().any(|[low, high]| eye.clamp(*low, *high).distance(eye) < 0.4) {
            continue;
        }
        let places = (0..200).map(|it| dice(200 * number + it));
        let mut feet = places.map(|[x, z, ..]| vec3(x - 0.5, 0.0, z - 0.5) * 5.0);
        let foot = feet.find(|&foot| (0.3..0.6).contains(&model.gap_to(foot)));
        let character =
            foot.map_or(Vec::new(), |it| faces(&furniture::character(it).scene(), None));
        let movers = character.into_iter().map(|it| Drawn { is_mover: true, ..it });
        let all: Vec<_> = scenery.iter().cloned().chain(movers).collect();
        let splitting = if number % 3 == 0 { Splitting::All } else { Splitting::Backing };
        tally.add_view(&all, eye, vec3(3.0 * across - 1.5, 0.2 + 1.2 * up, 0.0), splitting);
    }
    tally
}

/// `most` is the share of the furniture's pixels that may be wrong, in percent.
#[track_caller]
fn assert_mended(scene: &Scene, model: &Model, most: f32) {
    let near = |mut faces: Vec<Drawn>| {
        faces.retain(|face| face.corners.iter().any(|it| it.x.abs().max(it.z.abs()) <= 8.0));
        look(&faces, model)
    };
    let (before, after) = (near(faces(scene, None)), near(faces(scene, Some(&order(scene)))));
    let [was, is] = [&before, &after].map(Tally::scenery_error);
    assert!(was > 2.0 * most, "with only {was:.3}% wrong, there was nothing to mend");
    assert!(is <= most, "{is:.3}% of the furniture is wrong, and {was:.3}% was");
    let [was, is] = [&before, &after].map(Tally::mover_error);
    assert!(is <= was + 1.5, "{is:.2}% of the character is wrong, and {was:.2}% was");
}

#[track_caller]
fn assert_sorts(model: Model, most: f32) {
    assert_mended(&model.scene(), &model, most);
}

#[test]
fn legs_stay_under_tables_of_any_size() {
    for number in 0..8 {
        let [width, depth, height, top, leg, inset, turn] = dice(number + 1);
        let size = [0.8 + 2.6 * width, 0.4 + 0.6 * height, 0.6 + 0.9 * depth];
        let table = furniture::table_of(size, 0.03 + 0.1 * top, 0.05 + 0.1 * leg, 0.2 * inset);
        assert_sorts(floor().and(table.moved(Affine3A::from_rotation_y(TAU * turn))), 0.02);
    }
}

#[test]
fn walls_stay_behind_shelves_of_any_size() {
    for (number, cells) in (1..).zip([[8, 3], [1, 1], [16, 6], [4, 1], [3, 2], [8, 1]]) {
        let [width, depth, height, gap, lift, along, _] = dice(number);
        let size = [1.5 + 4.5 * width, 0.1 + 1.2 * height, 0.25 + 0.5 * depth];
        let foot = [along - 0.5, (2.0 * lift - 1.0).max(0.0), size[2] / 2.0 + 0.1 * gap - 1.0];
        let model = room(cells).block(foot, size);
        let tally = look(&faces(&model.scene(), Some(&order(&model.scene()))), &model);
        assert!(tally.scenery_error() <= 0.002, "{size:?} at {foot:?}: {tally:?}");
    }
}

#[test]
fn a_wall_covers_none_of_a_shelf_that_is_pushed_into_it() {
    let wall = room([8, 3]);
    let shelves = wall.faces.len()..;
    let model =
        wall.block([0.0, 0.0, -0.75], [4.0, 0.8, 0.6]).block([0.0, 1.5, -0.9], [3.0, 0.06, 0.4]);
    let scene = model.scene();
    let covered = |faces: Vec<Drawn>| -> usize {
        look(&faces, &model).covered.range(shelves.clone()).map(|it| it.1).sum()
    };
    let (was, is) = (covered(faces(&scene, None)), covered(faces(&scene, Some(&order(&scene)))));
    assert!(was > 1000 && is < was / 200, "{is} pixels are covered, and {was} were");
}

#[test]
fn chairs_and_dishes_sort_with_their_table() {
    assert_sorts(floor().and(furniture::dining_set()), 0.03);
}

#[test]
fn a_bed_sorts_with_itself_and_its_wall() {
    assert_sorts(room([8, 3]).and(furniture::bed()), 0.02);
}

#[test]
fn a_sideboard_stays_between_its_vase_and_its_wall() {
    assert_sorts(room([8, 3]).and(furniture::sideboard()), 0.002);
}

#[test]
fn books_stay_in_their_case() {
    assert_sorts(room([4, 1]).and(furniture::bookcase()), 0.03);
}

#[test]
fn pictures_stay_on_their_wall() {
    assert_sorts(room([8, 3]).and(furniture::pictures()), 0.002);
    assert_sorts(room([1, 1]).and(furniture::pictures()), 0.002);
}

#[test]
fn rugs_lie_on_each_other_and_under_a_table() {
    assert_sorts(floor().and(furniture::rugs()), 0.005);
}

#[test]
fn stairs_sort_along_a_wall() {
    assert_sorts(room([8, 3]).and(furniture::stairs()), 0.1);
}

#[test]
fn a_thin_wall_hides_what_is_right_behind_it() {
    assert_sorts(floor().and(furniture::thin_wall()), 0.02);
}

#[test]
fn turned_and_mirrored_copies_share_one_order() {
    let mut model = room([8, 3]);
    let mut scene = model.scene();
    scene.meshes.push(furniture::table().faces);
    for transform in [
        Affine3A::from_translation(vec3(-1.0, 0.0, -0.5)),
        Affine3A::from_translation(vec3(0.9, 0.0, -0.5))
            * Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)),
        Affine3A::from_translation(Vec3::Z) * Affine3A::from_rotation_y(TAU / 4.0),
    ] {
        scene.placements.push(Placement { mesh: 1, transform });
        model.solids.extend(furniture::table().moved(transform).solids);
    }
    assert_mended(&scene, &model, 0.02);
}

#[test]
fn furniture_sorts_in_a_level_of_many_rooms() {
    let model = room([8, 3])
        .and(furniture::sideboard())
        .and(furniture::table().moved(Affine3A::from_translation(Vec3::Z * 0.6)));
    let elsewhere = (1..40).map(|it| Affine3A::from_translation(Vec3::X * 20.0 * it as f32));
    let level = elsewhere.fold(model.clone(), |level, it| level.and(model.clone().moved(it)));
    assert_mended(&level.scene(), &model, 0.05);
}

#[test]
fn a_table_that_moves_sorts_with_itself() {
    let model = furniture::table();
    assert_mended(&Scene { moves: true, spare_triangles: 24, ..model.scene() }, &model, 0.05);
}

#[test]
fn what_sorts_rightly_already_is_left_alone() {
    let scene = floor().block([0.0; 3], [1.0; 3]).block([5.0, 0.0, 0.0], [0.5, 2.0, 0.5]).scene();
    assert!(order(&scene)[0].iter().all(|piece| !piece.is_changed));
}

#[test]
fn a_face_that_the_user_biased_is_left_alone() {
    let mut scene = room([8, 3]).and(furniture::sideboard()).scene();
    let wall = 12..room([8, 3]).faces.len();
    let is_changed = |scene: &Scene| {
        order(scene)[0].iter().any(|piece| wall.contains(&piece.face) && piece.is_changed)
    };
    assert!(is_changed(&scene));
    for face in &mut scene.meshes[0][wall.clone()] {
        (face.bias, face.is_pinned) = (-1, true);
    }
    assert!(!is_changed(&scene));
}

#[test]
fn cuts_keep_to_their_budget_and_open_no_cracks() {
    let model = furniture::stairs().and(furniture::thin_wall());
    let triangles = |faces: &[Drawn]| faces.iter().map(|it| it.corners.len() - 2).sum::<usize>();
    let whole = triangles(&faces(&model.scene(), None));
    for spare_triangles in [0, 60] {
        let scene = Scene { spare_triangles, ..model.scene() };
        let pieces = faces(&scene, Some(&order(&scene)));
        let added = triangles(&pieces) - whole;
        assert!((spare_triangles / 2..=spare_triangles).contains(&added), "{added} were added");
        // In closed shapes, every edge is run once each way.
        let mut balance = HashMap::new();
        for Drawn { corners, .. } in &pieces {
            let keys: Vec<_> =
                corners.iter().map(|it| (*it + 0.0).to_array().map(f32::to_bits)).collect();
            for (from, to) in keys.iter().zip(keys.iter().cycle().skip(1)) {
                *balance.entry((*from.min(to), *from.max(to))).or_insert(0) += from.cmp(to) as i32;
            }
        }
        assert!(balance.values().all(|&it| it == 0));
    }
}

/// Mending a T-junction leaves such quads.
#[test]
fn quads_with_three_corners_in_a_line_are_cut_into_no_empty_triangles() {
    let mut scene = furniture::stairs().and(furniture::thin_wall()).scene();
    let with_straight_corners = |face: &Face| {
        let [a, b, c, d] = face.corners[..] else { panic!("blocks are made of quads") };
        let on_diagonal = a.lerp(c, 0.25);
        [vec![b, c, on_diagonal, a], vec![on_diagonal, c, d, a]]
            .map(|corners| Face { corners, ..face.clone() })
    };
    scene.meshes[0] = scene.meshes[0].iter().flat_map(with_straight_corners).collect();
    let pieces = faces(&scene, Some(&order(&scene)));
    assert!(pieces.len() > scene.meshes[0].len() + 50);
    for Drawn { corners, .. } in pieces {
        let area = |edge: &[Vec3]| (edge[0] - corners[0]).cross(edge[1] - corners[0]).length();
        assert!(corners[1..].windows(2).all(|edge| area(edge) > 1e-6), "{corners:?}");
    }
}

#[test]
fn a_heap_of_panes_is_given_up() {
    let mut scene = furniture::table().scene();
    scene.meshes[0].iter_mut().for_each(|face| face.is_see_through = true);
    scene.placements = vec![scene.placements[0]; 500];
    assert!(order(&scene)[0].iter().all(|piece| !piece.is_changed));
}

#[test]
fn empty_and_flattened_meshes_come_back_as_they_were() {
    assert!(order(&Scene::of_one_mesh(Vec::new()))[0].is_empty());
    let flattened = Affine3A::from_scale(vec3(1.0, 0.0, 0.0));
    let mut scene = furniture::table().moved(flattened).scene();
    scene.meshes.push(furniture::table().faces);
    scene.placements.push(Placement { mesh: 1, transform: flattened });
    assert!(order(&scene).iter().flatten().all(|piece| !piece.is_changed));
}
