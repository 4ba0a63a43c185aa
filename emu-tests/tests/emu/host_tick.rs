//! The host runs the console's own tick.

use emu_tests::{InputScript, Simulation};
use greybox_console::pad::Buttons;

use crate::robustness::everything;

const TICKS: u32 = 240;

/// Logs something of every feature in each tick, and spawns and destroys as it goes.
const WATCHER: &str = r#"
    local balls = {}
    function Start(self)
        Time.Every(0.3, function()
            table.insert(balls, GameObject.Spawn("ball", Vector3(1, 3, 1)))
            if #balls > 2 then table.remove(balls, 1):Destroy() end
        end)
    end
    function LateUpdate(self)
        for _, name in ipairs({"Hero", "Torch", "Eye", "Guard", "Hen", "Crate", "Lift", "Fire"}) do
            print(name, GameObject.Find(name).world_position)
        end
        local guard = GameObject.Find("Guard")
        print(#balls, ParticleSystem.GetCount(), UI.GetReveal("Text"), NavMesh.GetStatus(guard),
            Perception.Recall(guard), AudioSource.IsPlaying(GameObject.Find("Crate")))
    end"#;

#[test]
fn a_scene_with_every_component_logs_the_same_on_the_host_as_on_the_console() {
    let project = everything(WATCHER);
    let mut host = Simulation::new(&project);
    let wanted = host.ticks(30).hold(Buttons::UP).ticks(TICKS - 30).log();
    assert_eq!(wanted.lines().count(), 9 * TICKS as usize, "{wanted}");
    let hero: Vec<_> = wanted.lines().filter(|line| line.starts_with("Hero")).collect();
    assert_ne!(hero[30], hero[100]);

    let mut game = project.bake();
    game.options.input = InputScript::parse("30 up", "input").unwrap();
    let mut run = game.boot_exe();
    run.frames(TICKS + 5);
    assert!(run.log().lines().count() >= wanted.lines().count());
    for (number, (console, host)) in run.log().lines().zip(wanted.lines()).enumerate() {
        assert_eq!(console, host, "in tick {}", number / 9);
    }
}
