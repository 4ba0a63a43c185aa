//! Reads JSON into the types that `record!` and `choice!` declare, and describes those types.
//!
//! Serde stops at the first error and forgets where values were written, so it is not used here.

mod choice;
mod field;
mod reader;
mod record;

pub(crate) use choice::{Choice, choice};
pub(crate) use field::{Field, REQUIRED, Rules, Slot, within};
pub(crate) use jsonc_parser::ast::Value as Node;
pub(crate) use reader::{Reader, Session, VERSION};
pub(crate) use record::{
    Catalog, Description, FieldDescription, Record, members, read_member, record,
};
