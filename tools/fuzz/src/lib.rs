//! Each function gives any bytes to one of our readers, which must neither panic nor hang.

use std::fs;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Waker};

use emu_tests::host_vm::{self, Collector};
use greybox_baker::diagnostic::{Diagnostic, Diagnostics, Source};
use greybox_baker::{Options, inspect, lua, output};
use greybox_console::card::{FRAME_BYTES, Fault, Frame, Transfer};
use greybox_emu::InputScript;
use greybox_game::api::API;
use greybox_saves::files::{Bus, SaveFiles, Slot};
use greybox_saves::records::{MOST_BYTES, SaveSettings};
use greybox_state::record;
use tempfile::TempDir;

/// The first byte of an input to [`inspect()`] picks one.
const EXTENSIONS: [&str; 9] = ["obj", "glb", "gltf", "vag", "xa", "wav", "exe", "bin", "cue"];

fn file(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = TempDir::new().expect("there is a temporary folder");
    let path = folder.path().join(name);
    fs::write(&path, bytes).expect("it can be written");
    (folder, path)
}

/// The bytes are a scene file, which is baked if it loads.
pub fn scene(bytes: &[u8]) {
    let (_folder, path) = file("a.scene.json", bytes);
    let mut diagnostics = Diagnostics::default();
    greybox_baker::document::project(&path, &mut diagnostics);
    if !diagnostics.has_errors() {
        diagnostics = greybox_baker::bake(&path, &Options::new(greybox_prebuilt::RUNTIME_ELF)).1;
    }
    diagnostics.iter().take(3).for_each(|it| drop(it.json()));
}

/// The bytes are a script, which is run if it compiles.
pub fn lua(bytes: &[u8]) {
    let text = encoding_rs::UTF_8.decode(bytes).0.into();
    let source = Arc::new(Source { path: "a.lua".into(), text });
    let find_module = |_: &str, _: &lua::File| Err(Diagnostic::error("no such module"));
    let scripts = &[lua::File { source, name: "a.lua".into() }];
    let mut diagnostics = Diagnostics::default();
    let project = lua::Project {
        api: &API,
        scripts,
        find_module: &find_module,
        list_modules: &|_, _| Vec::new(),
    };
    match lua::compile(&project, lua::Names::new(&API), &mut diagnostics) {
        Some(compiled) => drop(host_vm::run(&compiled, Collector::Usual, 20_000)),
        None => drop(diagnostics.iter().next().expect("a refusal has a reason").json()),
    }
}

/// The bytes are a pack, stored or not, and then an executable with a catalog.
pub fn pack(bytes: &[u8]) {
    greybox_baker::pipeline::describe_pack(output::unpack(bytes).as_deref().unwrap_or(bytes));
    output::read_catalog(bytes);
}

struct Card(Vec<Frame>);

impl Bus for &mut Card {
    async fn transfer(&mut self, transfer: Transfer, data: &mut Frame) -> Result<(), Fault> {
        let frame = &mut self.0[usize::from(transfer.frame)];
        if transfer.write {
            *frame = *data
        } else {
            *data = *frame
        }
        Ok(())
    }
}

/// The bytes are a saved table, and then each four are a place and a change to a card that has a save.
pub fn save(bytes: &[u8]) {
    fn walk(value: record::Value) {
        if let record::Value::Table(pairs) = value {
            pairs.for_each(|(_, value)| walk(value));
        }
    }

    record::read(&mut &*bytes).into_iter().for_each(walk);
    let settings = SaveSettings {
        prefix: *b"BASLUS-00000",
        blocks: 2,
        version: 1,
        cover: [[1; FRAME_BYTES]; 4],
    };
    let (mut card, slot) =
        (Card(vec![[0; FRAME_BYTES]; 1024]), Slot::new(b"1").expect("it is a name"));
    let work = async {
        let mut saves = SaveFiles::new(&mut card, &settings);
        saves
            .format()
            .await
            .and(saves.write(slot, b"old").await)
            .expect("a blank card takes a save");
        for &[frame, at, value, is_sealed] in bytes.as_chunks().0 {
            let frame = &mut card.0[usize::from(frame)];
            frame[usize::from(at) % FRAME_BYTES] = value;
            if is_sealed % 2 == 1 {
                frame[FRAME_BYTES - 1] =
                    frame[..FRAME_BYTES - 1].iter().fold(0, |sum, it| sum ^ it);
            }
        }
        let (mut saves, buffer) = (SaveFiles::new(&mut card, &settings), &mut vec![0; MOST_BYTES]);
        let _ = saves.read(slot, buffer).await;
        if saves.write(slot, b"new").await.is_ok() {
            let found = saves.read(slot, buffer).await.expect("what was written can be read");
            assert_eq!(&buffer[..found.bytes], b"new");
        }
        let _ = saves.delete(slot).await;
    };
    assert!(pin!(work).poll(&mut Context::from_waker(Waker::noop())).is_ready());
}

/// The bytes are an input file, which must read the same once it is written again.
pub fn input(bytes: &[u8]) {
    match InputScript::parse(&encoding_rs::UTF_8.decode(bytes).0, "a.txt") {
        Ok(script) => {
            assert_eq!(InputScript::parse(&script.to_string(), "b.txt").ok(), Some(script))
        }
        Err(error) => drop(error.to_string()),
    }
}

/// After the first, which picks its extension, the bytes are a file for `greybox inspect`.
pub fn inspect(bytes: &[u8]) {
    let Some((&kind, contents)) = bytes.split_first() else { return };
    let (_folder, path) =
        file(&format!("a.{}", EXTENSIONS[usize::from(kind) % EXTENSIONS.len()]), contents);
    let mut diagnostics = Diagnostics::default();
    assert!(inspect::describe(&path, &mut diagnostics).is_some() || diagnostics.has_errors());
}
