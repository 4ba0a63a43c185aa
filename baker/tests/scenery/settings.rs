//! What the baker chooses for a whole scene.

use greybox_pack::mesh::LookFlags;
use serde_json::{Value, json};

use crate::baked::{bake, try_bake};
use crate::shown;

#[test]
fn the_frame_rate_sets_the_budget_of_detail() {
    let budget = |scene: Value| bake(&scene, &[]).settings.detail_budget;
    assert_eq!(budget(json!({})), 860_000);
    assert_eq!(
        [30, 60, 0].map(|it| budget(json!({"frame_rate": it}))),
        [860_000, 420_000, u32::MAX]
    );
    let errors = try_bake(&json!({"frame_rate": 45}), &[]).err().unwrap();
    assert!(errors.contains("one of 30, 60, 0"), "{errors}");
}

#[test]
fn the_view_ends_with_the_fog_unless_something_could_show_beyond_it() {
    let far = |more: Value, script: &str| {
        let mut scene = json!({"background": "#446", "fog": {"color": "#446", "end": 24}});
        scene["objects"] = json!([{"components": {"lua_behaviour": {"script": "a.lua"}}}]);
        more.as_object().unwrap().iter().for_each(|(key, value)| scene[key] = value.clone());
        bake(&scene, &[("a.lua", script.as_bytes())]).settings.far.to_num::<f32>()
    };
    assert_eq!(far(json!({}), ""), 24.0);
    assert_eq!(
        far(json!({"sky": {"zenith": "#446", "horizon": "#446", "ground": "#446"}}), ""),
        24.0
    );
    assert_eq!(far(json!({"far": 90}), ""), 90.0);

    let moon = shown(json!({}), json!({"mesh": "builtin:sphere", "receive_fog": false}));
    for more in [json!({"background": "#fff"}), json!({"sky": {}}), json!({"objects": [moon]})] {
        assert_eq!(far(more.clone(), ""), 500.0, "{more}");
    }
    assert_eq!(far(json!({}), "function Start() Fog.Clear() end"), 500.0);
    assert_eq!(bake(&json!({}), &[]).settings.far.to_num::<f32>(), 500.0);
}

#[test]
fn light_is_baked_into_static_objects_unless_it_can_change() {
    let is_live = |script: &str, sun: Value| {
        let scripted = json!({"components": {"lua_behaviour": {"script": "a.lua"}}});
        let scene =
            json!({"objects": [shown(json!({}), json!({"mesh": "builtin:cube"})), scripted, sun]});
        let text = format!("function Start(self) {script} end");
        let baked = bake(&scene, &[("a.lua", text.as_bytes())]);
        baked.sections.scenery.instances[0].look.flags.contains(LookFlags::LIT)
    };
    let sun = json!({"name": "Sun", "components": {"directional_light": {}}});
    assert!(!is_live("", sun.clone()));
    assert!(!is_live("GameObject.FindWithTag('coin'):Destroy()", sun.clone()));
    assert!(is_live("Light.SetIntensity(GameObject.Find('Sun'), 2)", sun.clone()));
    assert!(is_live("GameObject.Find('Sun').enabled = false", sun));
    assert!(is_live("", json!({"components": {"directional_light": {}, "spin": {}}})));
}

#[test]
fn copies_of_a_simple_mesh_are_merged_only_while_they_fit() {
    let instances = |count: i32| {
        let rock = json!({"mesh": "builtin:sphere", "primitive_tessellation": [7, 5]});
        let rocks = (0..count)
            .map(|it| shown(json!({"position": [it % 40 * 2, 0, it / 40 * 2]}), rock.clone()));
        bake(&json!({"objects": Value::from_iter(rocks)}), &[]).sections.scenery.instances.len()
    };
    assert!(instances(20) < 20);
    assert_eq!(instances(1500), 1500);
}
