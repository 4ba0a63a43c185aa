//! The linker by itself, on the real runtime.

use fastrand::Rng;
use goblin::elf::Elf;
use greybox_baker::link::{Runtime, Uses, everything, read_runtime};

use super::runtime_object;

/// The first place in `bytes` that holds `text`.
fn find(bytes: &[u8], text: &str) -> usize {
    bytes.windows(text.len()).position(|it| it == text.as_bytes()).unwrap()
}

fn refusal(object: &[u8]) -> String {
    let linked = read_runtime(object).and_then(|it| Ok(it.link(&everything())?));
    linked.err().expect("it is refused").message
}

#[test]
fn any_mixture_of_features_passes_the_hazard_scan_and_leaves_the_promised_ram() {
    let object = runtime_object();
    let runtime = Runtime::read(&object).unwrap();
    let mut random = Rng::with_seed(1);
    for _ in 0..emu_tests::scaled(20, 500) {
        let share = random.f32();
        let conditions = || runtime.gates().iter().flat_map(|gate| &gate.conditions);
        let scenes = [(); 3].map(|()| {
            Uses::from_iter(conditions().copied().filter(|_| random.f32() < share * share))
        });
        let linked = runtime.link_scenes(&scenes, 0).unwrap();
        for (index, uses) in scenes.iter().enumerate() {
            let block = linked.blocks.get(index).map_or(0, |block| block.image.len());
            let left = linked.resident.arena().len() - block;
            let promised = runtime.arena_bytes(uses);
            assert!((promised + 96..promised + 6 * 1024).contains(&left), "{left} of {promised}");
        }
    }
}

#[test]
fn a_planted_hazard_is_refused_with_its_function_and_address() {
    const LOAD_T0_THEN_ADD_IT: [u32; 2] = [0x8FA8_0000, 0x0008_1821];
    let mut object = runtime_object();
    let elf = Elf::parse(&object).unwrap();
    let start = elf.syms.iter().find(|it| elf.strtab.get_at(it.st_name) == Some("_start")).unwrap();
    let at = (elf.section_headers[start.st_shndx].sh_offset + start.st_value) as usize;
    object[at..][..8].copy_from_slice(LOAD_T0_THEN_ADD_IT.map(u32::to_le_bytes).as_flattened());
    let said = refusal(&object);
    assert!(said.contains("0x80010000 in _start: the next instruction reads"), "{said}");
}

#[test]
fn a_gate_whose_condition_names_nothing_is_refused() {
    let mut object = runtime_object();
    let at = find(&object, ".particles.ParticleSystem.") + ".particles.".len();
    object[at] = b'B';
    let said = refusal(&object);
    assert!(said.contains("the condition \"BarticleSystem\""), "{said}");
}

#[test]
fn a_symbol_that_nothing_defines_is_refused() {
    let mut object = runtime_object();
    let at = find(&object, "__arena_end\0");
    object[at + 2] = b'o';
    assert!(refusal(&object).contains("nothing defines __orena_end"));
}

#[test]
fn a_runtime_that_is_cut_short_or_already_linked_is_refused() {
    let object = runtime_object();
    assert!(refusal(&object[..object.len() / 2]).contains("unusable"));
    let runtime = Runtime::read(&object).unwrap();
    let linked = runtime.elf(&runtime.link(&Uses::default()).unwrap(), None);
    assert!(refusal(&linked).contains("not a relocatable object"));
}
