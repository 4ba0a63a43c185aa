//! The values that a scene file gives a script.

use greybox_pack::ObjectId;
use greybox_scene::Scene;
use greybox_script::{Held, Result, Table, Value, Vm};

use crate::Scripts;
use crate::arguments::ObjectArguments;
use crate::records::{Property, PropertyKind};

impl Scripts<'_> {
    /// `object.properties`, which is nil for an object without scripts.
    #[inline(never)]
    pub(crate) fn properties(
        &mut self,
        scene: &Scene,
        vm: &mut Vm,
        object: ObjectId,
    ) -> Result<Value> {
        let (own, current) = (scene.roster.behaviours_of(object), usize::from(self.current));
        let is_running =
            |&index: &usize| vm.held(self.behaviours[index].instance) == vm.running_instance();
        let index = match own.len() {
            0 => return Ok(Value::NIL),
            1 => own.start,
            _ => own.clone().find(is_running).unwrap_or(if own.contains(&current) {
                current
            } else {
                own.start
            }),
        };
        if self.behaviours[index].properties == Held::NONE {
            self.make_properties(scene, vm, index)?;
        }
        Ok(vm.held(self.behaviours[index].properties))
    }

    #[cold]
    #[inline(never)]
    fn make_properties(&mut self, scene: &Scene, vm: &mut Vm, index: usize) -> Result<()> {
        let behaviour = self.behaviours[index];
        let mut records = self.properties[behaviour.first_property as usize..].iter();
        let Some(top) = records.next() else { return Ok(()) };
        let table = vm.new_table(top.data[0], top.data[1])?;
        let mut held = vm.hold(table.value())?;
        let filled = fill(scene, vm, table, top, &mut records, behaviour.object);
        filled.inspect_err(|_| vm.release(&mut held))?;
        self.behaviours[index].properties = held;
        Ok(())
    }
}

/// Each table is stored before it is filled, which keeps it alive.
fn fill(
    scene: &Scene,
    vm: &mut Vm,
    table: Table,
    header: &Property,
    records: &mut core::slice::Iter<Property>,
    owner: ObjectId,
) -> Result<()> {
    for _ in 0..header.data[0] + header.data[1] {
        let Some(record @ &Property { key, kind, data }) = records.next() else { break };
        let value = match kind {
            PropertyKind::VECTOR => vm.new_vector(data.map(f32::from_bits))?,
            PropertyKind::OBJECT => {
                scene.handle(ObjectId((data[0] as u16).wrapping_add(data[1] as u16 * owner.0)))
            }
            PropertyKind::TABLE => vm.new_table(data[0], data[1])?.value(),
            _ => Value::from_bits(data[0]),
        };
        vm.set(table, key, value)?;
        Table::of(value).map_or(Ok(()), |inner| fill(scene, vm, inner, record, records, owner))?;
    }
    Ok(())
}
