//! Collects names, code and line numbers, and lays them out as a program.

use std::collections::{BTreeSet, HashMap};

use greybox_bytecode::Op;

use bytemuck::Pod;
use greybox_bytecode::api::Api;
use greybox_bytecode::library::{Hidden, Library};
use greybox_bytecode::{
    FunctionInfo, Header, Hint, Line, MAGIC, Member, STUBS, Script, Section, Shape, Value,
    hash_text,
};
use greybox_pack::Name;

use super::environment::Environment;
use super::{Names, conditions};
use crate::diagnostic::Diagnostic;

/// More would not fit in the console's memory.
const LARGEST_PROGRAM: usize = 2 << 20;

pub(crate) struct Linker {
    words: Vec<u32>,
    pub names: Names,
    /// The names of the API's fields.
    fields: std::ops::Range<u16>,
    /// The methods of vectors and objects, each with the instruction that finds it.
    methods: HashMap<&'static [u8], (Op, Value)>,
    scripts: Vec<Script>,
    functions: Vec<FunctionInfo>,
    /// The API tables that may be indexed at run time.
    exposed_tables: BTreeSet<u8>,
    /// The bits of the native functions that the program can get hold of.
    reachable: BTreeSet<u32>,
}

/// One function's code, with what error messages need.
pub(crate) struct Code {
    pub file: Name,
    pub name: Value,
    pub words: Vec<u32>,
    pub lines: Vec<Line>,
    pub hints: Vec<Hint>,
}

impl Linker {
    pub(crate) fn new(api: &Api, names: Names) -> Self {
        let (environment, mut methods) = (Environment::new(api), HashMap::new());
        for (index, table) in environment.tables() {
            let op = match table.object_methods {
                true => Op::ObjectMethod,
                false if index == Library::Vector as u8 => Op::VectorMethod,
                false => continue,
            };
            for (name, function) in environment.members(index) {
                methods.entry(name.as_bytes()).or_insert((op, function));
            }
        }
        Self {
            methods,
            words: vec![0; size_of::<Header>() / 4],
            names,
            fields: Name::of_api(0).0..Name::of_api(api.fields.len()).0,
            scripts: Vec::new(),
            functions: Vec::new(),
            exposed_tables: [Library::Vector as u8].into(),
            reachable: BTreeSet::new(),
        }
    }

    pub(crate) fn name(&mut self, text: &[u8]) -> Name {
        self.names.identifier(text)
    }

    pub(crate) fn is_api_field(&self, name: Name) -> bool {
        self.fields.contains(&name.0)
    }

    pub(crate) fn built_in_method(&self, name: Name) -> Option<(Op, Value)> {
        self.methods.get(self.text(name)).copied()
    }

    pub(crate) fn text(&self, name: Name) -> &[u8] {
        &self.names.texts()[usize::from(name.0)]
    }

    pub(crate) fn expose_table(&mut self, table: u8) {
        self.exposed_tables.insert(table);
    }

    pub(crate) fn note_reachable(&mut self, value: Value) {
        self.reachable.insert(value.bits());
    }

    fn append<T: Pod>(&mut self, records: &[T]) -> Section {
        let offset = self.words.len() as u32 * 4;
        self.words.extend_from_slice(bytemuck::cast_slice(records));
        Section { offset, count: records.len() as u32 }
    }

    /// Returns the function's entry.
    pub(crate) fn add_function(&mut self, code: &Code) -> u32 {
        let info = FunctionInfo {
            entry: self.append(&code.words).offset,
            file: Value::name(code.file),
            name: code.name,
            lines: self.append(&code.lines),
            hints: self.append(&code.hints),
        };
        self.functions.push(info);
        info.entry
    }

    pub(crate) fn add_script(&mut self, entry: u32, shape: Shape, globals: &[Value]) {
        let globals = self.append(globals);
        self.scripts.push(Script { entry, shape, globals });
    }

    fn members(&mut self, environment: &Environment) -> Vec<Member> {
        let mut members = Vec::new();
        for (index, table) in environment.tables() {
            let exposed = self.exposed_tables.contains(&index);
            for (text, value) in environment.members(index) {
                // A method that no script names cannot be called.
                let name =
                    if exposed { Some(self.name(text.as_bytes())) } else { self.names.find(text) };
                let Some(name) = name else { continue };
                if exposed || index == Library::Strings as u8 {
                    members.push(Member { key: Member::key(index, name), value });
                    self.note_reachable(value);
                }
                if table.object_methods {
                    members.push(Member { key: Member::key(Member::OBJECT_METHODS, name), value });
                }
            }
        }
        members.sort_by_key(|member| member.key);
        members.dedup_by_key(|member| member.key);
        members
    }

    fn name_index(&self) -> Vec<u32> {
        let mut index = vec![0; (self.names.texts().len() * 2).next_power_of_two()];
        for (number, text) in (1..).zip(self.names.texts()) {
            let mut slot = hash_text(text) as usize % index.len();
            while index[slot] != 0 {
                slot = (slot + 1) % index.len();
            }
            index[slot] = number;
        }
        index
    }

    /// The program, and the [conditions](super::conditions) that it meets.
    pub(crate) fn finish(
        mut self,
        environment: &Environment,
    ) -> Result<(Vec<u32>, Vec<String>), Diagnostic> {
        if self.reachable.contains(&Library::Hidden.function(Hidden::Assemble as u8).bits()) {
            // The code that `load` is given may use these.
            self.name(b"__mode");
            self.expose_table(Library::Strings as u8);
        }
        let members = self.members(environment);
        let mode_key = self.names.find("__mode").map_or(Value::NIL, Value::name);
        let met = conditions::met(|value| self.reachable.contains(&value.bits()), mode_key);
        let name_index = self.name_index();
        let texts = self.names.texts().to_vec();
        let offsets: Vec<u32> = (texts.iter())
            .map(|text| {
                let mut words = vec![text.len() as u32; 1];
                words.resize(1 + text.len().div_ceil(4), 0);
                bytemuck::cast_slice_mut(&mut words[1..])[..text.len()].copy_from_slice(text);
                self.append(&words).offset
            })
            .collect();
        let (scripts, functions) =
            (std::mem::take(&mut self.scripts), std::mem::take(&mut self.functions));
        let header = Header {
            magic: MAGIC,
            stubs: STUBS,
            names: self.append(&offsets),
            name_index: self.append(&name_index),
            scripts: self.append(&scripts),
            functions: self.append(&functions),
            members: self.append(&members),
            mode_key,
            constants: self.append(&self.names.constants()),
        };
        if texts.len() > usize::from(u16::MAX) || self.words.len() * 4 > LARGEST_PROGRAM {
            let (kib, strings) = (self.words.len() / 256, texts.len());
            return Err(Diagnostic::error(format!(
                "the scripts take {kib} KiB and hold {strings} strings"
            ))
            .cure("the limits are 2048 KiB and 65535 strings"));
        }
        self.words[..size_of::<Header>() / 4].copy_from_slice(bytemuck::cast_slice(&[header]));
        Ok((self.words, met))
    }
}
