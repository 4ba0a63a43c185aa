//! An API, declared once as data for the compiler, the bindings and the manual.
//!
//! Types are written as LuaLS writes them: `"number"`, `"Vector3?"`, `"fun(hit: boolean)"`.
//! Descriptions are the declarations' doc comments. None of this text reaches the console.

use super::Value;

#[derive(Debug)]
pub struct Api {
    pub tables: &'static [Table],
    pub fields: &'static [Field],
    pub callbacks: &'static [Function],
}

#[derive(Debug)]
pub struct Table {
    /// [`Table::GLOBALS`] holds functions that are called without a table.
    pub name: &'static str,
    pub description: &'static str,
    /// Whether `object:Function(...)` means `Table.Function(object, ...)`.
    pub object_methods: bool,
    pub functions: &'static [Function],
    pub constants: &'static [Constant],
}

impl Table {
    pub const GLOBALS: &str = "_G";
}

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: &'static [Parameter],
    pub returns: &'static [&'static str],
}

#[derive(Debug)]
pub struct Parameter {
    /// `...` stands for any number of arguments.
    pub name: &'static str,
    pub type_name: &'static str,
}

#[derive(Debug)]
pub struct Constant {
    pub name: &'static str,
    pub description: &'static str,
    pub type_name: &'static str,
    pub value: Value,
}

/// A field of objects.
#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub description: &'static str,
    pub type_name: &'static str,
}

/// Declares an enum whose variants can be found by position.
#[doc(hidden)]
#[macro_export]
macro_rules! lua_enum {
    ($visibility:vis $name:ident { $($variant:ident)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            #[inline(always)]
            pub fn from_index(index: usize) -> Option<Self> {
                // Unlike indexing `ALL`, this compiles to one comparison and no load.
                $(if index == Self::$variant as usize { return Some(Self::$variant); })*
                None
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! lua_function {
    ($name:expr, [$($doc:literal)*], [$($parameter:tt $type:literal)*], [$($returns:literal)*]) => {
        $crate::bytecode::api::Function {
            name: $name,
            description: concat!($($doc, "\n"),*).trim_ascii(),
            parameters: &[$($crate::bytecode::api::Parameter {
                name: stringify!($parameter),
                type_name: $type,
            }),*],
            returns: &[$($returns),*],
        }
    };
}

/// Declares one API table: an enum of its functions, with the description as its `TABLE`.
///
/// A function has the name of its variant, unless `as "name"` follows. `, methods` after the
/// table's name makes the functions methods of objects as well.
///
/// ```
/// use greybox_pack::bytecode::Value;
///
/// greybox_pack::lua_table! {
///     /// Doorways between rooms.
///     pub enum Portal as "Portal" {
///         /// Opens or closes a portal.
///         fn SetOpen(object: "GameObject", open: "boolean");
///         /// Whether a portal is open.
///         fn IsOpen(object: "GameObject") -> "boolean";
///     }
///     /// The most portals in a scene.
///     const LIMIT: "integer" = Value::integer(64);
/// }
/// assert_eq!(Portal::TABLE.functions[Portal::IsOpen as usize].name, "IsOpen");
/// ```
#[macro_export]
macro_rules! lua_table {
    (
        $(#[doc = $table_doc:literal])*
        $visibility:vis enum $table:ident as $table_name:literal $(, $methods:ident)? {
            $(
                $(#[doc = $doc:literal])*
                fn $function:ident $(as $name:literal)? ($($parameter:tt: $type:literal),*)
                    $(-> $($returns:literal),+)?;
            )*
        }
        $(
            $(#[doc = $constant_doc:literal])*
            const $constant:ident: $constant_type:literal = $value:expr;
        )*
    ) => {
        $crate::lua_enum!($visibility $table { $($function)* });

        impl $table {
            pub const TABLE: $crate::bytecode::api::Table = $crate::bytecode::api::Table {
                name: $table_name,
                description: concat!($($table_doc, "\n"),*).trim_ascii(),
                object_methods: !concat!($(stringify!($methods))?).is_empty(),
                functions: &[$($crate::lua_function!(
                    [$($name,)? stringify!($function)][0],
                    [$($doc)*],
                    [$($parameter $type)*],
                    [$($($returns)+)?]
                )),*],
                constants: &[$($crate::bytecode::api::Constant {
                    name: stringify!($constant),
                    description: concat!($($constant_doc, "\n"),*).trim_ascii(),
                    type_name: $constant_type,
                    value: $value,
                }),*],
            };
        }
    };
}

/// Declares an [`Api`], with an enum each for its tables, object fields and callbacks.
///
/// The tables are types from [`lua_table!`]. Fields and callbacks get a `name()`, and fields a
/// `from_key()` for the embedder's field accessors.
#[macro_export]
macro_rules! lua_api {
    (
        $(#[doc = $api_doc:literal])*
        $visibility:vis const $api:ident;
        enum $tables:ident { $($table:ident),* $(,)? }
        enum $fields:ident {
            $($(#[doc = $field_doc:literal])* $field:ident as $name:literal: $field_type:literal;)*
        }
        enum $callbacks:ident {
            $($(#[doc = $doc:literal])* fn $callback:ident($($parameter:tt: $type:literal),*);)*
        }
    ) => {
        $crate::lua_enum!($visibility $tables { $($table)* });
        $crate::lua_enum!($visibility $fields { $($field)* });
        $crate::lua_enum!($visibility $callbacks { $($callback)* });

        impl $fields {
            pub const fn name(self) -> $crate::bytecode::Name {
                $crate::bytecode::Name::of_api(self as usize)
            }

            #[inline(always)]
            pub fn from_key(key: $crate::bytecode::Value) -> Option<Self> {
                Self::from_index(key.as_name()?.api_index())
            }
        }

        impl $callbacks {
            pub const fn name(self) -> $crate::bytecode::Name {
                $crate::bytecode::Name::of_api($fields::ALL.len() + self as usize)
            }
        }

        $(#[doc = $api_doc])*
        $visibility const $api: $crate::bytecode::api::Api = $crate::bytecode::api::Api {
            tables: &[$($table::TABLE),*],
            fields: &[$($crate::bytecode::api::Field {
                name: $name,
                description: concat!($($field_doc, "\n"),*).trim_ascii(),
                type_name: $field_type,
            }),*],
            callbacks: &[$($crate::lua_function!(
                stringify!($callback), [$($doc)*], [$($parameter $type)*], []
            )),*],
        };
    };
}
