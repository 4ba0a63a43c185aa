use glam::Vec3;
use serde_json::{Value, json};

use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{
    Catalog, Field, Node, REQUIRED, Reader, Rules, Slot, choice, record, within,
};

record! {
    /// Makes an agent walk from stop to stop, unless it is chasing or fleeing.
    pub struct Patrol as "patrol" {
        /// Points of the world, or objects, which count where they stand as the scene starts.
        stops: Vec<Spanned<Stop>>, REQUIRED;
        /// What follows the last stop: the first, the way back, or nothing.
        mode: PatrolMode;
        /// The seconds that it stands at each.
        dwell_seconds: f32, within(0.0, 3600.0);
        /// Metres a second; by default the agent's.
        speed: Option<f32>, within(0.0, 50.0);
    }
}

choice! {
    pub enum PatrolMode {
        Loop = "loop",
        PingPong = "ping_pong",
        Once = "once",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Point(Vec3),
    Object(Spanned<Reference>),
}

impl Field for Stop {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(_) => Spanned::read(node, slot, reader).map(Self::Object),
            Node::Array(_) => {
                Vec3::read(node, Slot { rules: within(-10_000.0, 10_000.0), ..slot }, reader)
                    .map(Self::Point)
            }
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        format!("{} or {}", Reference::label(), Vec3::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [Reference::schema(rules, catalog), Vec3::schema(rules, catalog)]})
    }
}
