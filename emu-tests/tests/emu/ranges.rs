//! Numbers that scripts give to particles, agents, canvases and sounds, and that do not fit.

use emu_tests::scripted::{boot, checked, pass};
use emu_tests::{Limit, Project, json};
use greybox_art::sound::tone;

fn with_everything(lua: &str) -> Project {
    let scene = json!({
        "audio": {"sounds": ["beep.wav"]},
        "canvases": [{"name": "Hud", "elements": [{"type": "text", "name": "Tag", "text": "Hi"}]}],
        "objects": [
            {"position": [0, -0.5, 0], "components": {"collider": {"size": [8, 1, 8]}, "nav_mesh_surface": {}}},
            {"name": "It", "components": {
                "nav_mesh_agent": {}, "particle_system": {"rate": 0}, "audio_source": {"audio_clip": "beep.wav"},
            }},
        ],
    });
    checked(scene, &format!("local it = find('It') {lua}"))
        .file("beep.wav", tone(440.0, 22_050, 0.1))
}

#[test]
fn every_number_beyond_its_range_is_an_error() {
    let lua = "local P, N, O = ParticleSystem, NavMesh, V(0, 0, 0)
        local calls = {
            function(x) P.Emit('dust', V(x, 0, 0)) end, function(x) P.Emit('dust', O, x) end,
            function(x) P.Burst(it, x) end, function(x) P.SetRate(it, x) end,
            function(x) P.SetGround(it, x) end,
            function(x) N.SetDestination(it, V(0, 0, x)) end, function(x) N.SetSpeed(it, x) end,
            function(x) N.SetStoppingDistance(it, x) end, function(x) N.FindPath(O, V(x, 0, 0)) end,
            function(x) N.CanWalk(V(0, x, 0), O) end, function(x) N.NearestPoint(O, x) end,
            function(x) UI.SetPosition('Tag', 0, x) end, function(x) UI.SetOpacity('Tag', x) end,
            function(x) UI.SetReveal('Tag', x) end, function(x) UI.SetColor('Tag', V(x, 0, 0)) end,
            function(x) UI.Tween('Tag', 'position', V(x, 0, 0), 1) end,
            function(x) UI.Tween('Tag', 'opacity', 0, x) end,
            function(x) UI.Follow('Tag', it, V(0, x, 0)) end, function(x) UI.Follow('Tag', it, O, x) end,
            function(x) Audio.Play('beep', x) end, function(x) Audio.Play('beep', 1, x) end,
            function(x) Audio.Play('beep', 1, 1, x) end, function(x) Audio.PlayAt('beep', V(2.0 * x, 0, 0)) end,
            function(x) Audio.SetPitch(nil, x) end, function(x) Audio.SetMasterVolume(x) end,
            function(x) Audio.SetReverb('off', x) end, function(x) AudioSource.SetPan(it, x) end,
            function(x) Music.Stop(x) end, function(x) Music.FadeTo(x, 1) end,
            function(x) Music.SetVolume(x) end,
        }
        for number, call in ipairs(calls) do
            call(1)
            -- 65,537 would wrap round to 1.
            for _, x in ipairs{20000, -20000, 65537, math.mininteger, 1e30, math.huge, 0 / 0} do
                local ok, message = pcall(call, x)
                assert(not ok and message:find('range'), number .. ' took ' .. x)
            end
            ticks(1)
        end";
    pass(&with_everything(lua), "");
}

#[test]
fn points_at_the_edge_of_the_world_are_taken_as_far() {
    let lua = "for _, far in ipairs{V(16000, 0, 0), V(-16000, 0, 16000), V(0, 0, 1024), V(0, 16000, 0)} do
            assert(NavMesh.NearestPoint(far, 500) == nil and not NavMesh.CanWalk(V(0, 0, 0), far))
            local _, status = NavMesh.FindPath(V(0, 0, 0), far)
            assert(status ~= 'complete' and ParticleSystem.Emit('dust', far, 2) == 2)
            ticks(1)
        end
        near(select(2, NavMesh.CanWalk(V(0, 0, 0), V(-16000, 0, 0))), V(-3.6, 0, 0), 0.4)";
    pass(&with_everything(lua), "");
}

#[test]
fn a_pitch_that_the_hardware_cannot_play_is_counted() {
    let lua = "local id = Audio.Play('beep', 1, 8) Audio.SetPitch(id, 9) Audio.Play('beep', 1, 16) ticks(3)";
    let mut run = boot(&with_everything(lua), "");
    assert_eq!(run.until_quit(), 0);
    assert_eq!(run.overflows(Limit::Pitch), 2);
}
