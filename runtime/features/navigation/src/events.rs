//! A step of the agents, which pauses at everything that scripts should hear of.

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_perception::Perception;
use greybox_physics::Physics;
use greybox_scene::component::range_of;
use greybox_scene::objects::Objects;

use crate::ai_behaviour::{Decision, INTERVAL};
use crate::records::{AgentFlags, PathStatus};
use crate::{Navigation, agent};

/// What has happened to an agent's object.
pub enum Event {
    /// Its AI behaviour has changed its activity, or caught something.
    Acted(ObjectId, Decision),
    /// It has come to the end of its path, or has found none.
    Arrived(ObjectId, PathStatus),
}

/// How far a step has come.
pub struct Cursor {
    phase: Phase,
    /// The next AI behaviour or agent.
    index: usize,
}

/// In the order of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Think,
    Steer,
    Walk,
    ReportFailures,
}

impl Navigation<'_> {
    /// Starts a step. [`Self::next_event`] does the rest.
    #[inline]
    pub fn begin_step(&mut self) -> Cursor {
        self.steps = self.steps.wrapping_add(1);
        self.extra_cycles = 0;
        Cursor { phase: Phase::Think, index: (self.steps % INTERVAL) as usize }
    }

    /// Goes on with the step until something happens. `None` ends it.
    #[gate(navigation, agents)]
    pub fn next_event(
        &mut self,
        cursor: &mut Cursor,
        perception: &Perception,
        physics: &mut Physics,
        objects: &mut Objects,
    ) -> Option<Event> {
        if cursor.phase == Phase::Think {
            while let Some(object) = self.ai_behaviours.get(cursor.index).map(|it| it.object) {
                let decision = self.think(cursor.index, perception, objects);
                cursor.index += INTERVAL as usize;
                if decision.activity.is_some() || decision.caught.is_some() {
                    return Some(Event::Acted(object, decision));
                }
            }
            if !self.mesh.doors.is_empty() {
                self.follow_doors(objects);
            }
            *cursor = Cursor { phase: Phase::Steer, index: 0 };
        }
        if cursor.phase == Phase::Steer {
            if let Some(arrived) = self.steer(cursor.index, objects) {
                return Some(self.end_journey(arrived, cursor));
            }
            *cursor = Cursor { phase: Phase::Walk, index: 0 };
        }
        if cursor.phase == Phase::Walk {
            if let Some(arrived) = self.walk(cursor.index, physics, objects) {
                return Some(self.end_journey(arrived, cursor));
            }
            if !self.plan(objects) {
                return None;
            }
            *cursor = Cursor { phase: Phase::ReportFailures, index: 0 };
        }
        let failed = (cursor.index..self.agents.len())
            .find(|&index| self.agents[index].flags.contains(AgentFlags::FAILED))?;
        self.agents[failed].flags.remove(AgentFlags::FAILED);
        Some(self.end_journey(failed, cursor))
    }

    /// An agent that a script had sent goes back to its AI behaviour.
    #[inline(never)]
    fn end_journey(&mut self, index: usize, cursor: &mut Cursor) -> Event {
        cursor.index = index + 1;
        let it = &mut self.agents[index];
        let event = Event::Arrived(it.object, it.status);
        if it.flags.contains(AgentFlags::MANUAL)
            && !range_of(self.ai_behaviours, it.object).is_empty()
        {
            it.flags.remove(AgentFlags::MANUAL);
            agent::halt(it);
        }
        event
    }
}
