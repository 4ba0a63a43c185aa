//! A paved court and stairs up to a terrace, from public kits as they come, with nothing tuned.
//! The player goes up the court and the stairs, turns, and runs back.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Workload;
use crate::{InputScript, Project, must};

const WALK: &str = "0 up circle\n400 right_stick=1,0\n472 up circle\n800";
/// It fails, and the run with it, unless the player gets up the stairs and down again.
const REFEREE: &str = "local player = GameObject.Find('Player')
    Time.After(7, function() assert(player.position.y > 2.5, 'the player is not on the terrace') end)
    Time.After(12, function() assert(player.position.y < 1.5, 'the player has not come down') end)";

const TERRACE_HEIGHT: f64 = 2.0;
/// The z of the top of the stairs, where the court ends.
const TERRACE_EDGE: f64 = -26.0;

/// The folder of the game art.
struct Art(PathBuf);

impl Art {
    fn drawn(&self, file: &str, position: [f64; 3], yaw: i32) -> Value {
        let renderer = json!({"mesh": self.0.join(file)});
        json!({"position": position, "rotation": [0, yaw, 0], "components": {"mesh_renderer": renderer}})
    }

    /// By its triangles, as a level from Blender is.
    fn solid(&self, file: &str, position: [f64; 3], yaw: i32) -> Value {
        let mut object = self.drawn(file, position, yaw);
        object["components"]["collider"] = json!({"type": "mesh"});
        object
    }

    fn spinning(&self, file: &str, position: [f64; 3]) -> Value {
        let mut object = self.drawn(file, position, 0);
        object["scale"] = 2.into();
        object["components"]["spin"] = json!({"degrees_per_second": [0, 120, 0]});
        object
    }

    /// The child of a player or an agent, `drop` below it.
    fn body(&self, drop: f64) -> Value {
        let mut body = self.drawn("platformer/character.glb", [0.0, -drop, 0.0], 180);
        body["scale"] = 1.5.into();
        body["components"]["animator"] = json!({});
        body
    }
}

/// `shared` is the folder of outside test data.
pub fn terraces(shared: &Path) -> Workload {
    let art = Art(shared.join("corpus/game"));
    let sun = json!({"direction": [-1, -2, -1.5], "intensity": 0.8, "ambient": 0.4});
    let mut objects = vec![
        json!({"name": "Player", "position": [0, 1, 0], "children": [art.body(0.9)], "components": {
            "third_person_controller": {"camera_distance": 5, "camera_height": 2.5},
            "player_animator": {}, "blob_shadow": {},
        }}),
        json!({"components": {"directional_light": sun}}),
        json!({"components": {"nav_mesh_surface": {}, "lua_behaviour": {"script": "referee.lua"}}}),
    ];
    objects.extend([court(&art), terrace(&art)].concat());
    for (x, z) in [(-4, -2), (4, -6), (-4, -12), (4, -14)] {
        let stops = [[x, 0, z], [x, 0, z - 7]];
        objects.push(json!({"position": stops[0], "children": [art.body(0.0)], "components": {
            "nav_mesh_agent": {}, "patrol": {"stops": stops}, "player_animator": {}, "blob_shadow": {},
        }}));
    }
    let scene = json!({
        "sky": {"zenith": "#5078b8", "horizon": "#c8c0d0", "ground": "#c8c0d0"},
        "fog": {"color": "#c8c0d0", "start": 15, "end": 35},
        "objects": objects,
    });
    Workload {
        project: Project::with_scene(scene).file("referee.lua", REFEREE),
        input: must(InputScript::parse(WALK, "terraces")),
        video_frames: 800,
    }
}

/// Twenty metres by thirty-six, between bays of walls.
fn court(art: &Art) -> Vec<Value> {
    let mut objects = Vec::new();
    for row in 0..9 {
        let z = TERRACE_EDGE + 2.0 + 4.0 * f64::from(row);
        for column in -2..=2_i32 {
            let floor = match column.abs() {
                2 => "dungeon/floor_dirt_large.gltf.glb",
                _ => "dungeon/floor_tile_large.gltf.glb",
            };
            objects.push(art.solid(floor, [4.0 * f64::from(column), 0.0, z], 90 * (row + column)));
        }
        for (x, yaws) in [(-10.0, [90, 180]), (10.0, [0, 270])] {
            let yaw = yaws[row as usize % 2];
            objects.push(art.solid("dungeon/wall_corner.gltf.glb", [x, 0.0, z], yaw));
        }
        if row % 2 == 1 {
            for x in [-7.0, 7.0] {
                objects.push(art.solid("platformer/platform.glb", [x, 0.0, z], 0));
                objects.push(art.solid("platformer/flag.glb", [x, 0.5, z], 90));
            }
            objects.push(art.spinning("platformer/coin.glb", [1.5, 0.5, z]));
        }
    }
    for x in [-5.0, 0.0, 5.0] {
        let mut stairs = art.solid("dungeon/stairs.gltf.glb", [x, 0.0, TERRACE_EDGE], 0);
        stairs["scale"] = json!([1, TERRACE_HEIGHT / 4.0, 1]);
        objects.push(stairs);
    }
    objects
}

/// Fifteen metres by twenty.
fn terrace(art: &Art) -> Vec<Value> {
    let mut objects = Vec::new();
    for row in 0..4 {
        let z = TERRACE_EDGE - 2.5 - 5.0 * f64::from(row);
        for x in [-5.0, 0.0, 5.0] {
            objects.push(art.solid(
                "platformer/platform-large.glb",
                [x, TERRACE_HEIGHT - 0.5, z],
                0,
            ));
        }
        for x in [-5.0, 5.0] {
            let dais = [x, TERRACE_HEIGHT + 0.15, z];
            objects.push(art.solid("dungeon/floor_wood_small.gltf.glb", dais, 0));
            objects.push(art.spinning("dungeon/key.gltf.glb", [x, TERRACE_HEIGHT + 1.2, z]));
        }
    }
    objects
}
