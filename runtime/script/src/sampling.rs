//! What a profiler needs to know of the VM.

use crate::Vm;

impl Vm {
    /// The program's address, and where its counter is kept while Rust code runs.
    pub fn watch_points(&self) -> (u32, *const u32) {
        (self.program.start, &raw const self.pc)
    }

    /// The name of the function that `pc` is in, or of its file if it has none.
    pub fn function_at(&self, pc: u32) -> Option<&'static [u8]> {
        let function = self.program.locate(pc)?.function;
        Some(self.program.text(function.name.as_name().or(function.file.as_name())?))
    }
}
