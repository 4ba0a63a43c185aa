//! The names that every script sees: the standard library and the embedder's API.

use greybox_bytecode::api::{Api, Function, Table};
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
        self.tables().flat_map(|(index, table)| match table.name {
            Table::GLOBALS => self.members(index).collect(),
            name => vec![(name, Value::tagged(tag::API_TABLE, index.into()))],
        })
    }
}

/// What to do instead, for a part of standard Lua that Greybox leaves out.
pub(crate) fn unsupported(name: &str) -> Option<&'static str> {
    Some(match name {
        "load" | "loadfile" | "loadstring" | "dofile" | "package" | "string.dump" => {
            "the console has no compiler: put the code in a module and `require` it"
        }
        "_G" | "_ENV" | "getfenv" | "setfenv" => {
            "globals are resolved at bake time: share values through a module's table"
        }
        "io" | "os" => "the console has no files or operating system",
        "debug" => "errors are logged with a traceback as it is",
        "utf8" => {
            "match the pattern \"[\\0-\\x7F\\xC2-\\xF4][\\x80-\\xBF]*\" to step through UTF-8"
        }
        "warn" => "use `print`",
        "unpack" => "use `table.unpack`",
        "math.pow" => "use the ^ operator",
        "math.atan2" => "use `math.atan(y, x)`",
        "string.pack" | "string.packsize" | "string.unpack" => {
            "use `string.char` and `string.byte`"
        }
        "__gc" | "__close" => "release things with a call of your own",
        "__mode" => "tables are never weak: remove entries yourself",
        _ => return None,
    })
}
