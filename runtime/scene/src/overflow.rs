//! The limits that a running game can meet, and how a feature reports that it has met one.
//!
//! Each is declared here once. Its member of `--stats` and its warning come from that.

use greybox_console::host_link::LIMITS;

/// Hears of what a limit has cost the game. It takes no time until then.
pub trait Overflows {
    /// Says that `limit` has turned away or cut short `count` things, which is at least one.
    fn count(&self, limit: Limit, count: u32);
}

macro_rules! limits {
    ($($name:ident { stat: $stat:literal, problem: $problem:literal, cure: $cure:literal $(,)? })*) => {
        /// A capacity that the game goes on beyond, in a documented way.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Limit {
            $(#[doc = $problem] $name,)*
        }

        impl Limit {
            /// In the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its member of `--stats`.
            pub fn stat(self) -> &'static str {
                match self { $(Self::$name => $stat,)* }
            }

            /// What has happened to the game.
            pub fn problem(self) -> &'static str {
                match self { $(Self::$name => $problem,)* }
            }

            /// What to change, with the name of the setting.
            pub fn cure(self) -> &'static str {
                match self { $(Self::$name => $cure,)* }
            }
        }
    };
}

limits! {
    PacketBuffer {
        stat: "triangles_dropped",
        problem: "the packet buffer was full, so the farthest faces were not drawn",
        cure: "raise the scene's \"packet_buffer_kib\", or put less in view",
    }
    Particles {
        stat: "particles_refused",
        problem: "the particle pool was full, so new particles were not born",
        cure: "raise the scene's \"particle_pool\", or throw fewer particles",
    }
    ParticleGroups {
        stat: "particles_ungrouped",
        problem: "particles were in too many places at once, so some were lost",
        cure: "raise the scene's \"particle_pool\", which also makes room for more places",
    }
    Spawns {
        stat: "spawns_refused",
        problem: "all of a pool's instances were in use, so GameObject.Spawn gave nil",
        cure: "raise that pool's \"count\" in the scene's \"pools\", or destroy instances sooner",
    }
    CrowdedFaces {
        stat: "moves_cut_short",
        problem: "a fast character or body passed too many faces of a mesh collider, so its move was cut short",
        cure: "raise that collider's \"tolerance\", or use a box",
    }
    PhysicsRange {
        stat: "physics_capped",
        problem: "a body's speed, a character's move or a collider's size was too great, and was reduced",
        cure: "keep bodies within 200 metres a second, moves within 16 m a step and colliders within 2,000 m",
    }
    Contacts {
        stat: "contacts_delayed",
        problem: "too many colliders were in contact, so a collision or trigger callback came late or never",
        cure: "raise \"max_contacts\" in the scene's \"physics\", or narrow \"collides_with\"",
    }
    WorldEdge {
        stat: "held_at_world_edge",
        problem: "an object came to the edge of the world, 16,000 m out, and was held there",
        cure: "move it back, or destroy it, before it gets that far",
    }
    LuaHeap {
        stat: "scripts_out_of_heap",
        problem: "the Lua heap was full, so a script was stopped",
        cure: "raise \"heap_kib\" under \"lua\" in greybox.json, or keep less",
    }
    TextLength {
        stat: "texts_cut",
        problem: "a text was too long for its element, and was cut short",
        cure: "raise the \"max_length\" of the element that the log names",
    }
    GameState {
        stat: "values_unkept",
        problem: "the game state was full, so it did not keep a control's value",
        cure: "remove keys that are no longer needed, with State.Set(key, nil)",
    }
    GaugeRange {
        stat: "ranges_capped",
        problem: "a bar or slider was bound to a \"max\" of over 1e12, and took that instead",
        cure: "bind the element that the log names to smaller numbers, such as a percentage",
    }
    PathSearch {
        stat: "paths_late",
        problem: "an agent had waited over a second for its path",
        cure: "raise the scene's \"path_search_cycles\", or send agents less often",
    }
    Voices {
        stat: "sounds_lost",
        problem: "all 24 voices were in use, so a sound was cut short or not played",
        cure: "play fewer sounds at once, and give a higher \"priority\" to those that matter",
    }
    Pitch {
        stat: "pitches_capped",
        problem: "a sound was to play over 176,400 samples a second, and played that many",
        cure: "use a lower pitch, or give the clip a lower \"sample_rate\"",
    }
}

const _: () = assert!(Limit::ALL.len() <= LIMITS);
