//! The state that the loops draw a mesh with, which its copies share.

use greybox_gate::gate;
use greybox_pack::math::Rgb;

use super::{Outlook, Plan};
use crate::gather::Draw;
use crate::near::corners::FINE_BITS;
use crate::order::DEPTH_BITS;
use crate::placement::Placement;
use crate::queue::{self, LightColors, Queue};
use crate::records::cell::LitShade;
use crate::records::mesh::{Look, LookFlags, Mesh, Tint};
use crate::scratch::{Depths, MeshState};
use crate::screen::Bounds;
use crate::{fog, loops};

impl Plan {
    /// Whether the mesh in hand is a copy of the last, whose state it can share. If not, the next
    /// is compared with this one.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    pub(super) fn is_like_last(&mut self, look: &Look) -> bool {
        let Placement { unit_bits, magnification, .. } = self.placement;
        let [least, most]: [u32; 2] = bytemuck::cast(look.sight.window);
        let switches =
            u32::from(self.placement.is_mirrored()) << 1 | u32::from(self.draw.has(Draw::VEILED));
        let units = (magnification as u32) << 6 | (unit_bits as u32) << 2 | switches;
        let is_unique = self.bones | self.light_colors as u32 != 0;
        let kind = u32::from(look.mesh) | u32::from(look.flags.bits()) << 16;
        let key = [kind, look.colors, least, most, if is_unique { 0 } else { units }];
        let last = core::mem::replace(&mut self.state_key, key);
        !is_unique && (0..5).fold(0, |any, it| any | (key[it] ^ last[it])) == 0
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.setup.4")]
    pub(super) fn add_state(&mut self, queue: &mut Queue, look: &Look, mesh: &Mesh) {
        if self.depths.unit_bits != self.placement.unit_bits {
            self.work_out_depths();
        }
        let state = &mut queue.states[self.used.states % queue::STATES];
        self.used.states += 1;
        self.state = &raw const *state as u32;
        state.light_colors =
            &raw const queue.light_colors[self.light_colors % queue::STATES] as u32;
        let Self { outlook, placement, .. } = self;
        state.depths = self.depths;
        let [dx, dy, dz] = placement.offset;
        state.offset_xy = dx + (dy << 16);
        state.offset_z = dz;
        state.project_loop =
            if dx | dy | dz == 0 { &loops::project } else { &loops::project_shifted }.address();
        state.flip = -i32::from(placement.is_mirrored());
        state.window = Bounds::around(look.sight.window);
        state.reach_factor = ((outlook.reach_in_edges * placement.magnification as u32) >> 15) + 1;
        state.hiding_fog = if self.draw.has(Draw::VEILED) { fog::NEARLY_WHOLE } else { u32::MAX };
        state.bones = self.bones;

        let colors = outlook.geometry + 4 * look.colors;
        if look.flags.contains(LookFlags::LIT) {
            let glows = look.flags.contains(LookFlags::GLOW);
            state.shade_loops =
                if glows { &loops::LIGHT_WITH_GLOW } else { &loops::LIGHT }.address();
            state.shades = outlook.geometry + 4 * mesh.lit_shades;
            state.shade_bits = size_of::<LitShade>().ilog2();
            state.glows = colors;
        } else {
            state.shade_loops = if self.light_colors == 0 { 0 } else { loops::TINT.address() };
            state.shades = colors;
            state.shade_bits = size_of::<Rgb>().ilog2();
        }
        if self.light_colors != 0 && look.tint.brightens() {
            brighten(state, &mut queue.light_colors[self.light_colors % queue::STATES], look.tint);
        }
    }

    #[inline(never)]
    fn work_out_depths(&mut self) {
        let (Outlook { view, near, fog, .. }, unit_bits) =
            (&self.outlook, self.placement.unit_bits);
        let fine_shift = 16 - unit_bits - FINE_BITS;
        self.depths = Depths {
            shift: (unit_bits + 2 - DEPTH_BITS) as u32,
            fog_shift: if fog.is_on() { fog::shift(fog, unit_bits) } else { 0 },
            safe: view.frustum.focal_length.max(self.in_units(*near) + 2),
            fine_near: (near.to_bits() >> fine_shift.max(0) << (-fine_shift).max(0)).max(16),
            sorting_span: 1 << unit_bits,
            unit_bits,
        };
    }
}

/// Puts the brightening loop after the mesh's own. Only a script can set such a tint.
#[gate(scenery, Renderer)]
fn brighten(state: &mut MeshState, colors: &mut LightColors, tint: Tint) {
    let [red, green, blue] = tint.headroom().map(|it| it as u16);
    colors.headroom = [red, green, blue, 0];
    colors.shade_loops = core::mem::replace(&mut state.shade_loops, loops::BRIGHTEN.address());
}
