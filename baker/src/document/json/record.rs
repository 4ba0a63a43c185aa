//! Structs that a file holds as objects with known keys.

use jsonc_parser::ast::ObjectProp;
use serde_json::{Value, json};

use super::{Field, Node, Reader, Rules, Slot};
use crate::diagnostic::Diagnostic;

pub(crate) trait Record: Field + Default {
    /// Its heading in the reference and its name in the schema.
    const NAME: &'static str;

    fn describe(catalog: &mut Catalog) -> Description;
}

#[derive(Default)]
pub(crate) struct Description {
    pub text: &'static str,
    pub fields: Vec<FieldDescription>,
}

pub(crate) struct FieldDescription {
    pub key: &'static str,
    pub text: &'static str,
    pub label: String,
    pub rules: Rules,
    pub default: Value,
    pub schema: Value,
}

/// Every record met so far, in the order met.
#[derive(Default)]
pub(crate) struct Catalog {
    pub records: Vec<(&'static str, Description)>,
}

impl Catalog {
    /// Adds the record and all that it holds, and returns a schema that refers to it.
    pub(crate) fn refer<T: Record>(&mut self) -> Value {
        if !self.records.iter().any(|(name, _)| *name == T::NAME) {
            // Listed before it is described, because an object holds objects.
            let index = self.records.len();
            self.records.push((T::NAME, Description::default()));
            self.records[index].1 = T::describe(self);
        }
        json!({"$ref": format!("#/$defs/{}", T::NAME)})
    }
}

/// The members of `node` that have a known key, each once. The others are reported.
pub(crate) fn members<'n, 't, T: Record>(
    node: &'n Node<'t>,
    slot: Slot,
    fields: &[(&str, Rules)],
    is_override: bool,
    reader: &mut Reader,
) -> Option<Vec<&'n ObjectProp<'t>>> {
    let Node::Object(object) = node else { return reader.wrong_type::<T, _>(node, slot) };
    let mut keys: Vec<_> = fields.iter().map(|&(key, _)| key).collect();
    if reader.is_in_root_record() {
        keys.push("version");
    }
    let mut known: Vec<&ObjectProp> = Vec::new();
    for member in &object.properties {
        let key = member.name.as_str();
        if known.iter().any(|earlier| earlier.name.as_str() == key) {
            let problem = Diagnostic::error(format!("duplicate key \"{key}\""));
            reader.report(&member.name, problem.cure("remove one of the two"));
        } else if keys.contains(&key) {
            known.push(member);
        } else if key != "$schema" {
            let problem = Diagnostic::error(format!("unknown key \"{key}\" in {}", T::NAME))
                .cure(format!("the keys are {}", keys.join(", ")))
                .suggest(key, keys.iter().copied());
            reader.report(&member.name, problem);
        }
    }
    for (key, _) in fields
        .iter()
        .filter(|(key, rules)| rules.required && !is_override && object.get(key).is_none())
    {
        let problem = Diagnostic::error(format!("the {} has no \"{key}\"", T::NAME));
        reader.report(node, problem.cure(format!("add \"{key}\"")));
    }
    Some(known)
}

/// Overwrites `field` if its key is there and its value is good. False if the record is unusable.
pub(crate) fn read_member<T: Field>(
    field: &mut T,
    (key, rules): (&str, Rules),
    members: &[&ObjectProp],
    record: &Node,
    is_override: bool,
    reader: &mut Reader,
) -> bool {
    let member = members.iter().find(|member| member.name.as_str() == key);
    let value = member.and_then(|member| {
        let (node, slot) = (&member.value, Slot { key: &format!("\"{key}\""), rules, record });
        if is_override { field.overridden(node, slot, reader) } else { T::read(node, slot, reader) }
    });
    value.map(|value| *field = value).is_some() || !rules.required || is_override
}

/// Declares an authoring struct: `field: Type = default, rules;`, where the default and the rules
/// may be left out. The doc comments become the schema's and the reference's descriptions.
///
/// `based on` names a `fn(&Node, &mut Reader) -> Option<Self>`, whose result the fields override.
///
/// `checked by` names a `fn(&Self, &Node, &mut Reader)` for rules that span several fields.
/// It runs only if every field was good, so that one slip gives one error.
macro_rules! record {
    (
        $(#[doc = $text:literal])+
        $(#[derive($more:path)])?
        pub struct $name:ident as $title:literal $(based on $base:ident)? $(checked by $check:ident)? {
            $(
                $(#[doc = $field_text:literal])+
                $field:ident: $type:ty $(= $default:expr)? $(, $rules:expr)?;
            )*
        }
    ) => {
        $(#[doc = $text])+
        #[derive(Clone, Debug, PartialEq $(, $more)?)]
        pub struct $name {
            $($(#[doc = $field_text])+ pub $field: $type,)*
        }

        const _: () = {
            use $crate::document::json::{self, Catalog, Field, Record, Rules, record};

            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: record!(@first $($default,)? Default::default()),)* }
                }
            }

            impl Record for $name {
                const NAME: &'static str = $title;

                fn describe(catalog: &mut Catalog) -> json::Description {
                    let defaults = Self::default();
                    let fields = vec![$({
                        let (key, rules) = record!(@key $field $($rules)?);
                        json::FieldDescription {
                            key,
                            text: concat!($($field_text),+).trim(),
                            label: <$type>::label(),
                            rules,
                            default: defaults.$field.written(),
                            schema: <$type>::schema(rules, catalog),
                        }
                    }),*];
                    json::Description { text: concat!($($text),+).trim(), fields }
                }
            }

            fn read_over(
                base: Option<&$name>,
                node: &json::Node,
                slot: json::Slot,
                reader: &mut json::Reader,
            ) -> Option<$name> {
                reader.nested(node, |reader| {
                    let errors = reader.error_count();
                    let own_base: fn(&json::Node, &mut json::Reader) -> Option<$name> =
                        record!(@first $($base,)? |_, _| None);
                    let base = own_base(node, reader).or_else(|| base.cloned());
                    let (is_override, mut value) = (base.is_some(), base.unwrap_or_default());
                    let keys = [$(record!(@key $field $($rules)?)),*];
                    let members = json::members::<$name>(node, slot, &keys, is_override, reader)?;
                    let mut usable = true;
                    $(
                        let (field, key) = (&mut value.$field, record!(@key $field $($rules)?));
                        usable &= json::read_member(field, key, &members, node, is_override, reader);
                    )*
                    let check: fn(&$name, &json::Node, &mut json::Reader) =
                        record!(@first $($check,)? |_, _, _| ());
                    if reader.error_count() == errors {
                        check(&value, node, reader);
                    }
                    usable.then_some(value)
                })
            }

            impl Field for $name {
                fn read(
                    node: &json::Node,
                    slot: json::Slot,
                    reader: &mut json::Reader,
                ) -> Option<Self> {
                    read_over(None, node, slot, reader)
                }

                fn overridden(
                    &self,
                    node: &json::Node,
                    slot: json::Slot,
                    reader: &mut json::Reader,
                ) -> Option<Self> {
                    read_over(Some(self), node, slot, reader)
                }

                fn label() -> String {
                    format!("an object (`{}`)", $title)
                }

                fn schema(_: Rules, catalog: &mut Catalog) -> serde_json::Value {
                    catalog.refer::<Self>()
                }
            }
        };
    };
    (@key $field:ident $($rules:expr)?) => {
        (stringify!($field).trim_start_matches("r#"), record!(@first $($rules,)? Rules::NONE))
    };
    (@first $first:expr $(, $rest:expr)?) => {
        $first
    };
}

pub(crate) use record;
