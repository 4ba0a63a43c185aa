//! The game state, against a map.

use std::collections::BTreeMap;

use greybox_state::State;
use greybox_state::record::{self, Value, Writer};
use proptest::prelude::*;

const TEXT: &[u8] = &[b'x'; 100];

fn value() -> impl Strategy<Value = Value<'static>> {
    prop_oneof![
        Just(Value::Nil),
        any::<bool>().prop_map(Value::Bool),
        (any::<i32>(), 0..32).prop_map(|(bits, shift)| Value::Integer(bits >> shift)),
        any::<f32>().prop_map(Value::Float),
        any::<[f32; 3]>().prop_map(Value::Vector),
        (0..TEXT.len()).prop_map(|length| Value::Text(&TEXT[..length])),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_key_has_the_last_value_that_there_was_room_for(
        changes in prop::collection::vec((0..8_usize, value()), 0..60),
    ) {
        let (mut memory, mut model) = ([0xA5; 200], BTreeMap::new());
        let mut state = State::new(&mut memory);
        for (length, value) in changes {
            let (key, mut buffer) = (&TEXT[..length], [0; 128]);
            let mut writer = Writer::new(&mut buffer);
            writer.write(value).unwrap();
            let (revision, old) = (state.revision(), *model.entry(key).or_insert(Value::Nil));
            if state.set(key, writer.finish()).is_ok() {
                model.insert(key, value);
            }
            // Unlike `==`, the text tells the two zeros apart.
            let has_changed = format!("{:?}", model[key]) != format!("{old:?}");
            prop_assert_eq!(state.revision() != revision, has_changed);
            prop_assert!(model.iter().all(|(key, &value)| state.get(key) == value));
            prop_assert_eq!(state.all().count(), model.values().filter(|it| **it != Value::Nil).count());
        }
    }
}

#[test]
fn the_fractions_of_released_saves_become_the_numbers_that_were_written() {
    for written in [0.1, -0.3, 2.5, 99.99, 0.0625, 1234.567, -32768.0_f32] {
        let fourteenths = (f64::from(written) * 16384.0).round() as i32;
        let bytes = [&[5][..], &(fourteenths << 2).to_le_bytes()].concat();
        assert_eq!(record::read(&mut &bytes[..]), Some(Value::Float(written)));
    }
}
