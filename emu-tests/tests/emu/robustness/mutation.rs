//! A project with one thing changed gives a diagnostic, or a disc that runs.

use std::fs;

use emu_tests::{Baked, console_build, json, scaled};
use fastrand::Rng;
use serde_json::Value;

use super::{everything, random_input};

const SCRIPT: &str = "function Update(self, dt)
    if Time.Tick() % 50 == 0 then GameObject.Spawn('ball', Vector3(0, 3, 0)) State.Set('n', Time.Tick() / 300) end
    self.position = Vector3(math.sin(Time.Now()), 1, -2)
end";

fn pointers(value: &Value, pointer: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, it)| pointers(it, format!("{pointer}/{index}"), all)),
        Value::Object(members) => {
            members.iter().for_each(|(key, it)| pointers(it, format!("{pointer}/{key}"), all))
        }
        _ => {}
    }
    all.push(pointer);
}

/// Gives any field of any component a value that the schema allows, at the edge of its range.
fn push_to_a_bound(scene: &mut Value, schema: &Value, random: &mut Rng) -> Option<String> {
    let object = random.choice(scene["objects"].as_array_mut()?.iter_mut())?;
    let (kind, component) = random.choice(object["components"].as_object_mut()?.iter_mut())?;
    let (key, field) = random.choice(schema["$defs"][kind]["properties"].as_object()?)?;
    let field = if field["anyOf"].is_array() { &field["anyOf"][0] } else { field };
    let bound = |field: &Value, random: &mut Rng| {
        field.get(if random.bool() { "minimum" } else { "maximum" }).cloned()
    };
    component[key] = match field["type"].as_str() {
        Some("boolean") => random.bool().into(),
        Some("array") => (0..field["minItems"].as_u64()?)
            .map(|_| bound(&field["items"], random))
            .collect::<Option<_>>()?,
        None => random.choice(field["enum"].as_array()?)?.clone(),
        _ => bound(field, random)?,
    };
    Some(format!("{kind}.{key} = {}", component[key]))
}

fn replace_a_value(scene: &mut Value, random: &mut Rng) -> Option<String> {
    let mut all = Vec::new();
    pointers(scene, String::new(), &mut all);
    let (pointer, other) = (random.choice(&all)?, scene.pointer(random.choice(&all)?)?.clone());
    let place = scene.pointer_mut(pointer)?;
    let numbers = [0.0, -1.0, 0.001, 7.0, 300.0, 9999.0, -9999.0];
    *place = if place.is_number() {
        json!(random.choice(numbers))
    } else {
        random.choice([other, Value::Null, json!([]), json!({})])?
    };
    Some(format!("{pointer} = {place}"))
}

#[test]
fn mutated_projects_are_refused_or_run() {
    let (schema, elf) =
        (greybox_baker::document::schema(), fs::read(console_build().runtime_elf()).unwrap());
    let (options, mut ran, mut failures) = (greybox_baker::Options::new(&elf), 0, Vec::new());
    let cases = scaled(40, 400);
    for seed in 0..cases {
        let (project, mut random) = (everything(SCRIPT), Rng::with_seed(seed));
        let file = project.path().join(match seed % 10 {
            0 => random.choice(["hero.glb", "dot.png", "beep.wav", "test.lua"]).unwrap(),
            _ => "main.scene.json",
        });
        let (mut bytes, mut changes) = (fs::read(&file).unwrap(), Vec::new());
        if let Ok(mut scene) = serde_json::from_slice::<Value>(&bytes) {
            while changes.len() < if seed % 10 < 4 { 1 } else { 4 } {
                changes.extend(match seed % 10 < 4 {
                    true => replace_a_value(&mut scene, &mut random),
                    false => push_to_a_bound(&mut scene, &schema, &mut random),
                });
            }
            bytes = format!("{scene:#}").into();
        } else {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            changes.push(format!("byte {at} of {}", file.display()));
        }
        fs::write(&file, bytes).unwrap();
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let (game, diagnostics) = greybox_baker::bake(project.path(), &options);
            assert_eq!(game.is_none(), diagnostics.has_errors());
            let Some(game) = game else { return };
            let mut game = Baked::new(game, elf.clone(), diagnostics);
            game.options.input = random_input(&mut random, 300);
            game.boot_disc().allow_script_errors().frames(300);
            ran += 1;
        }));
        failures.extend(outcome.err().map(|_| format!("seed {seed}: {changes:?}")));
    }
    assert!(failures.is_empty() && ran > cases / 3, "{ran} ran\n{failures:#?}");
}
