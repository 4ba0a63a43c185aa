//! An API, declared once as data for the compiler, the bindings and the manual.
//!
//! Types are written as LuaLS writes them: `"number"`, `"Vector3?"`, `"fun(hit: boolean)"`.
//! Descriptions are the declarations' doc comments. None of this text reaches the console.

use super::Value;

/// All that an embedder offers to scripts.
#[derive(Debug)]
pub struct Api {
    /// A function's [`Native::table`](crate::Native::table) follows from its table's place here.
    pub tables: &'static [Table],
    /// What every object has, in the order of [`Name::of_api`](crate::Name::of_api).
    pub fields: &'static [Field],
    /// The functions that a script may define for the embedder to call.
    pub callbacks: &'static [Function],
}

/// A global table of functions and constants, such as `math`.
#[derive(Debug)]
pub struct Table {
    /// [`Table::GLOBALS`] holds functions that are called without a table.
    pub name: &'static str,
    /// Markdown, for the manual and for editors.
    pub description: &'static str,
    /// Whether `object:Function(...)` means `Table.Function(object, ...)`.
    pub object_methods: bool,
    /// By [`Native::function`](crate::Native::function).
    pub functions: &'static [Function],
    /// The compiler puts their values in place of their names.
    pub constants: &'static [Constant],
}

impl Table {
    /// The name of a table whose members are globals.
    pub const GLOBALS: &str = "_G";
}

/// The signature of a native function or of a callback.
#[derive(Debug)]
pub struct Function {
    /// As scripts spell it, without its table's.
    pub name: &'static str,
    /// Markdown, for the manual and for editors.
    pub description: &'static str,
    /// In the order in which they are passed.
    pub parameters: &'static [Parameter],
    /// The type of each result.
    pub returns: &'static [&'static str],
}

/// One of a [`Function`]'s.
#[derive(Debug)]
pub struct Parameter {
    /// `...` stands for any number of arguments.
    pub name: &'static str,
    /// It ends in `?` if the argument may be left out.
    pub type_name: &'static str,
}

/// A member of a [`Table`] whose value is known at bake time.
#[derive(Debug)]
pub struct Constant {
    /// As scripts spell it, without its table's.
    pub name: &'static str,
    /// Markdown, for the manual and for editors.
    pub description: &'static str,
    /// As LuaLS writes it.
    pub type_name: &'static str,
    /// It cannot refer to the heap.
    pub value: Value,
}

/// A field of objects.
#[derive(Debug)]
pub struct Field {
    /// The key that scripts read and write it by.
    pub name: &'static str,
    /// Markdown, for the manual and for editors.
    pub description: &'static str,
    /// As LuaLS writes it.
    pub type_name: &'static str,
}

/// Declares an enum whose variants can be found by position.
#[doc(hidden)]
#[macro_export]
macro_rules! lua_enum {
    ($(#[$doc:meta])* $visibility:vis $name:ident { $($(#[$variant_doc:meta])* $variant:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($(#[$variant_doc])* $variant),* }

        impl $name {
            /// In the order of their declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The one at this place in [`Self::ALL`].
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
        $crate::api::Function {
            name: $name,
            description: concat!($($doc, "\n"),*).trim_ascii(),
            parameters: &[$($crate::api::Parameter {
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
/// use greybox_bytecode::Value;
///
/// greybox_bytecode::lua_table! {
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
        $crate::lua_enum!($(#[doc = $table_doc])* $visibility $table { $($(#[doc = $doc])* $function)* });

        impl $table {
            /// For the `tables` of an API.
            pub const TABLE: $crate::api::Table = $crate::api::Table {
                name: $table_name,
                description: concat!($($table_doc, "\n"),*).trim_ascii(),
                object_methods: !concat!($(stringify!($methods))?).is_empty(),
                functions: &[$($crate::lua_function!(
                    [$($name,)? stringify!($function)][0],
                    [$($doc)*],
                    [$($parameter $type)*],
                    [$($($returns)+)?]
                )),*],
                constants: &[$($crate::api::Constant {
                    name: stringify!($constant),
                    description: concat!($($constant_doc, "\n"),*).trim_ascii(),
                    type_name: $constant_type,
                    value: $value,
                }),*],
            };
        }
    };
}

/// Declares the fields of an [`Api`]'s objects and its callbacks, as an enum each.
///
/// Both get a `name()` and their `DECLARATIONS`, and fields a `from_key()` for the embedder's
/// field accessors.
#[macro_export]
macro_rules! lua_objects {
    (
        $(#[doc = $fields_doc:literal])*
        pub enum $fields:ident {
            $($(#[doc = $field_doc:literal])* $field:ident as $name:literal: $field_type:literal;)*
        }
        $(#[doc = $callbacks_doc:literal])*
        pub enum $callbacks:ident {
            $($(#[doc = $doc:literal])* fn $callback:ident($($parameter:tt: $type:literal),*);)*
        }
    ) => {
        $crate::lua_enum!($(#[doc = $fields_doc])* pub $fields { $($(#[doc = $field_doc])* $field)* });
        $crate::lua_enum!($(#[doc = $callbacks_doc])* pub $callbacks { $($(#[doc = $doc])* $callback)* });

        impl $fields {
            /// For the `fields` of an API.
            pub const DECLARATIONS: &[$crate::api::Field] = &[$($crate::api::Field {
                name: $name,
                description: concat!($($field_doc, "\n"),*).trim_ascii(),
                type_name: $field_type,
            }),*];

            /// Its key.
            pub const fn name(self) -> $crate::Name {
                $crate::Name::of_api(self as usize)
            }

            /// `None` for a key that scripts are free to use.
            #[inline(always)]
            pub fn from_key(key: $crate::Value) -> Option<Self> {
                Self::from_index(key.as_name()?.api_index())
            }
        }

        impl $callbacks {
            /// For the `callbacks` of an API.
            pub const DECLARATIONS: &[$crate::api::Function] = &[$($crate::lua_function!(
                stringify!($callback), [$($doc)*], [$($parameter $type)*], []
            )),*];

            /// The global that a script assigns it to.
            pub const fn name(self) -> $crate::Name {
                $crate::Name::of_api($fields::ALL.len() + self as usize)
            }
        }
    };
}
