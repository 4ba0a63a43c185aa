//! The benchmark's workloads hold what they are said to.

use std::collections::HashSet;

use emu_tests::workloads;

#[test]
fn all_hundred_coins_are_in_view_and_turn() {
    let mut run = workloads::coins().bake().boot_exe();
    let pictures = [run.frames(4).screenshot(), run.frames(20).screenshot()];
    // The coins are 27.7 pixels apart across the screen, and 20.8 down it.
    let cell =
        |x: f32, y: f32| [(x - 160.0) / 27.7, (y - 120.0) / 20.8].map(|it| it.floor() as i32);
    let pairs = pictures[0].pixels().zip(pictures[1].pixels());
    let changed = pairs.filter(|(before, after)| before.2[0].abs_diff(after.2[0]) > 32);
    let cells: HashSet<_> = changed.map(|((x, y, _), _)| cell(x as f32, y as f32)).collect();
    assert_eq!(cells.len(), 100);
    assert!(cells.iter().flatten().all(|it| (-5..5).contains(it)));
}
