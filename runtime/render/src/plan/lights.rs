//! The lights on each mesh.

use greybox_hal::gte::{self, Matrix, command};
use greybox_pack::ObjectId;

use super::{Plan, Planner};
use crate::lighting::{self, Lighting};
use crate::queue::{self, LightColors, Queue};
use crate::records::mesh::{Look, LookFlags, Tint};
use crate::{placement, scratch};

impl Planner<'_, '_, '_> {
    /// Gives the next setup the directions of its lights, and finds their colours.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.0")]
    pub(super) fn light(
        &mut self,
        plan: &mut Plan,
        queue: &mut Queue,
        look: &Look,
        object: ObjectId,
    ) {
        gte::set_light_directions(&plan.outlook.light_directions);
        // Static geometry has its point lights baked in.
        let position = plan.placement.position;
        let mut point_lights = if object == ObjectId::NONE { &[] } else { self.scene.point_lights };
        while let [first, rest @ ..] = point_lights
            && !lighting::may_reach(first, position)
        {
            point_lights = rest;
        }
        if look.tint != Tint::NONE || !point_lights.is_empty() {
            plan.light_colors = plan.used.light_colors;
            plan.used.light_colors += 1;
            let colors = &mut queue.light_colors[plan.light_colors % queue::STATES];
            own_lights(colors, look, self.lighting, |lighting| {
                lighting.add_point_lights(point_lights, self.scene.objects, position);
            });
        }
        plan.placement.turn_axes_for_normals();
        let setup = &mut queue.setups[plan.used.setups % queue::SETUPS];
        for column in (0..3).take(scratch::opaque(3)) {
            let axis = &plan.placement.axes[column];
            setup
                .lights
                .set_column(column, placement::multiply::<{ command::AIM_AT_LIGHTS }>(axis));
        }
    }
}

/// Gives the GTE the directions of the lights on one mesh, and fills in their colours.
#[inline(never)]
fn own_lights(
    colors: &mut LightColors,
    look: &Look,
    everywhere: Option<&Lighting>,
    add_nearby: impl FnOnce(&mut Lighting),
) {
    let Some(everywhere) = everywhere.filter(|_| look.flags.contains(LookFlags::LIT)) else {
        colors.ambient =
            look.tint.dimming().channels().map(|channel| i32::from(channel) * 257 / 16);
        return;
    };
    let mut lighting = scratch::copied(everywhere);
    add_nearby(&mut lighting);
    if look.tint != Tint::NONE {
        lighting.tint(look.tint.dimming());
    }
    gte::set_light_directions(&directions(&lighting));
    *colors = LightColors::from(&lighting);
}

/// A row for each light.
pub(crate) fn directions(Lighting { beams: [a, b, c], .. }: &Lighting) -> Matrix {
    Matrix::from_rows([a.direction, b.direction, c.direction])
}

impl From<&Lighting> for LightColors {
    fn from(Lighting { beams: [a, b, c], ambient }: &Lighting) -> Self {
        let beams = Matrix::from_columns([a.color, b.color, c.color]);
        Self { ambient: *ambient, beams, shade_loops: 0, headroom: [0; 4] }
    }
}
