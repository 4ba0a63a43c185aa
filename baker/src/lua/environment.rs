//! The names that every script sees: the standard library and the embedder's API.

use greybox_bytecode::api::{Api, Function, Table};
use greybox_bytecode::library::{Library, Tables};
use greybox_bytecode::{Native, Value, library, tag};

pub(crate) struct Environment<'a> {
    tables: Vec<&'a Table>,
}

impl<'a> Environment<'a> {
    pub(crate) fn new(api: &'a Api) -> Self {
        const LIBRARY: &[Table] = &library::TABLES;
        Self { tables: LIBRARY.iter().chain(api.tables).collect() }
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = (u8, &'a Table)> {
        self.tables.iter().enumerate().map(|(index, &table)| (index as u8, table))
    }

    pub(crate) fn table_name(&self, table: u8) -> &'static str {
        self.tables[usize::from(table)].name
    }

    pub(crate) fn members(&self, table: u8) -> impl Iterator<Item = (&'static str, Value)> + use<> {
        let Table { functions, constants, .. } = *self.tables[usize::from(table)];
        let functions = functions.iter().enumerate().map(move |(index, function)| {
            (function.name, Value::native(Native { table, function: index as u8 }))
        });
        functions.chain(constants.iter().map(|constant| (constant.name, constant.value)))
    }

    pub(crate) fn function(&self, native: Native) -> Option<&'static Function> {
        self.tables.get(usize::from(native.table))?.functions.get(usize::from(native.function))
    }

    pub(crate) fn object_method(&self, name: &str) -> Option<&'static Function> {
        let tables = self.tables.iter().filter(|table| table.object_methods);
        tables.flat_map(|table| table.functions).find(|function| function.name == name)
    }

    pub(crate) fn globals(&self) -> impl Iterator<Item = (&'static str, Value)> {
        let declared = self.tables().flat_map(|(index, table)| match table.name {
            Table::GLOBALS => self.members(index).collect(),
            name => vec![(name, Value::tagged(tag::API_TABLE, index.into()))],
        });
        declared.chain([("unpack", Library::Tables.function(Tables::Unpack as u8))])
    }

    pub(crate) fn global(&self, name: &str) -> Option<(&'static str, Value)> {
        self.globals().find(|(known, _)| *known == name)
    }

    /// Whether a global's value is one of Lua's own.
    pub(crate) fn is_standard(value: Value) -> bool {
        Self::can_change(value.as_native().map_or(value.payload() as u8, |native| native.table))
    }

    /// Scripts may add to Lua's own tables, but not to the engine's.
    pub(crate) fn can_change(table: u8) -> bool {
        table < Library::Vector as u8
    }
}

/// What to do instead, for a name that other Lua systems have. It reads as nil.
pub(crate) fn absence(name: &str) -> Option<&'static str> {
    Some(match name {
        "loadfile" | "dofile" | "package" | "module" => {
            "modules are found by `require` at bake time"
        }
        "getfenv" | "setfenv" => "use `_ENV`, as Lua 5.4 does",
        "io" | "lfs" | "socket" | "arg" => "the console has no files or operating system",
        "os" => "use `Time` for a clock, as the console has no operating system",
        "debug" => "errors are logged with a traceback as it is",
        "love" | "lovr" | "playdate" | "jit" | "ffi" | "ngx" | "vim" => {
            "it belongs to another engine"
        }
        "bit" | "bit32" => "use the bitwise operators",
        "string.dump" => "keep the function's source instead",
        "table.getn" => "use the # operator",
        "math.mod" => "use `math.fmod`",
        "string.gfind" => "use `string.gmatch`",
        "newproxy" | "gcinfo" | "table.setn" | "table.maxn" | "table.foreach"
        | "table.foreachi" => "Lua 5.4 no longer has it",
        _ => return None,
    })
}
