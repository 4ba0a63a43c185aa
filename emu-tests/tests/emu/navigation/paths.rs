//! Paths on seeded levels, against Dijkstra's search of cells that are worked out from the boxes.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use emu_tests::maze::{DECK_ROW, Maze, SIZE, UPPER, WALK_OFF};
use emu_tests::simulation::{fixed, metres};
use emu_tests::{Project, Simulation, json, scaled};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use greybox_navigation::records::PathStatus;

const CELL: f32 = 0.5;
const RADIUS: f32 = 0.4;

/// A cell, and its height in centimetres.
type Node = (i32, i32, i32);

fn middle((x, z, height): Node) -> Vec3 {
    Vec3::new((x as f32 + 0.5) * CELL, height as f32 / 100.0, (z as f32 + 0.5) * CELL)
}

/// The heights at which each cell is clear: it and its eight neighbours can be stood on.
fn clear_cells(boxes: &[(Vec3, Vec3, bool)]) -> HashMap<IVec2, Vec<i32>> {
    let stands = |cell: IVec2| {
        let at = (cell.as_vec2() + 0.5) * CELL;
        let here: Vec<_> = boxes
            .iter()
            .filter(|(min, max, _)| at.cmpgt(min.xz()).all() && at.cmplt(max.xz()).all())
            .collect();
        let has_room =
            |top: f32| here.iter().all(|(min, max, _)| max.y <= top || min.y >= top + 1.8);
        Vec::from_iter(
            here.iter().filter(|it| !it.2 && has_room(it.1.y)).map(|it| (it.1.y * 100.0) as i32),
        )
    };
    let cells = (0..2 * SIZE).flat_map(|z| (0..2 * SIZE).map(move |x| IVec2::new(x, z)));
    let ground: HashMap<_, _> = cells.map(|cell| (cell, stands(cell))).collect();
    let is_clear = |cell: IVec2, height: i32| {
        (0..9).all(|it| {
            ground
                .get(&(cell + IVec2::new(it % 3, it / 3) - 1))
                .is_some_and(|all| all.iter().any(|other| other.abs_diff(height) <= 30))
        })
    };
    ground
        .iter()
        .map(|(&cell, heights)| {
            (cell, heights.iter().copied().filter(|&it| is_clear(cell, it)).collect())
        })
        .collect()
}

/// In millimetres, by eight neighbours and the drop.
fn distances(clear: &HashMap<IVec2, Vec<i32>>, start: Node) -> HashMap<Node, u32> {
    let near = |x, z, height: i32| {
        clear
            .get(&IVec2::new(x, z))?
            .iter()
            .find(|it| it.abs_diff(height) <= 30)
            .map(|&it| (x, z, it))
    };
    let (mut found, mut queue) = (HashMap::new(), BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((length, node @ (x, z, height)))) = queue.pop() {
        if *found.entry(node).or_insert(u32::MAX) != u32::MAX {
            continue;
        }
        found.insert(node, length);
        for (dx, dz) in (0..9).map(|it| (it % 3 - 1, it / 3 - 1)) {
            let next = near(x + dx, z, height).and(near(x, z + dz, height)).and(near(
                x + dx,
                z + dz,
                height,
            ));
            queue.extend(
                next.map(|next| Reverse((length + if dx * dz == 0 { 500 } else { 707 }, next))),
            );
        }
        if height == 300 && z == 2 * DECK_ROW + 1 && WALK_OFF.contains(&(x / 2)) {
            let landing = (2..5).find_map(|back| Some((back, near(x, z - back, 0)?)));
            queue.extend(landing.map(|(back, next)| Reverse((length + 500 * back as u32, next))));
        }
    }
    found
}

#[test]
fn paths_exist_when_dijkstra_finds_one_are_nearly_as_short_and_keep_their_clearance() {
    let (mut counts, mut drops) = ([0; 5], 0);
    for seed in 0..scaled(8, 80) {
        let maze = Maze::new(seed, 20 + 10 * (seed as i32 % 4), seed % 3 != 2);
        let (boxes, mut random) = (maze.boxes(), fastrand::Rng::with_seed(seed.into()));
        let clear = clear_cells(&boxes);
        let mut nodes: Vec<Node> = clear
            .iter()
            .flat_map(|(cell, heights)| heights.iter().map(|&it| (cell.x, cell.y, it)))
            .collect();
        nodes.sort_unstable();
        let mut simulation =
            Simulation::new(&Project::with_scene(json!({"objects": maze.objects()})));
        for _ in 0..6 {
            let start = nodes[random.usize(..nodes.len())];
            let reachable = distances(&clear, start);
            // The smallest islands are left out of the surface.
            for _ in (0..30).filter(|_| reachable.len() > 8) {
                let goal = nodes[random.usize(..nodes.len())];
                if !reachable.contains_key(&goal) && distances(&clear, goal).len() <= 8 {
                    continue;
                }
                let (status, path) = simulation.game.navigation.find_path(
                    0,
                    fixed(middle(start)),
                    fixed(middle(goal)),
                );
                let path: Vec<_> = path.map(metres).collect();
                let context = format!(
                    "level {seed}, {} to {}: {status:?} {path:.2?}",
                    middle(start),
                    middle(goal)
                );
                counts[usize::from(status.0)] += 1;
                assert_eq!(
                    status == PathStatus::COMPLETE,
                    reachable.contains_key(&goal),
                    "{context}"
                );
                if let Some(&shortest) = reachable.get(&goal) {
                    let length: f32 =
                        path.array_windows().map(|[a, b]| a.xz().distance(b.xz())).sum();
                    assert!(
                        length <= 1.1 * shortest as f32 / 1000.0 + 0.02,
                        "{length} m for {shortest} mm in {context}"
                    );
                    assert!(path[path.len() - 1].distance(middle(goal)) < 0.15, "{context}");
                }
                for &[from, to] in path.array_windows() {
                    let by_stairs = from.x.min(to.x) < 5.5 && maze.has_stairs;
                    assert!(by_stairs || to.y < from.y + 0.3, "it climbs the drop in {context}");
                    drops += usize::from(!by_stairs && from.y - to.y > UPPER - 0.1);
                    let is_level = (from.y - to.y).abs() < 0.1;
                    for point in
                        (0..=40).map(|it| from.lerp(to, it as f32 / 40.0)).filter(|_| is_level)
                    {
                        for (min, max, _) in boxes.iter().filter(|(min, max, is_wall)| {
                            *is_wall && max.y > point.y && min.y < point.y + 1.8
                        }) {
                            let gap: Vec2 = point.xz() - point.xz().clamp(min.xz(), max.xz());
                            assert!(gap.length() >= RADIUS, "{point} is at a wall in {context}");
                        }
                    }
                }
            }
        }
    }
    assert!(counts[2] > 300 && counts[3] > 30 && drops > 10, "{counts:?} {drops}");
}
