//! Reads JSON into the types that `record!` and `choice!` declare, and describes those types.
//!
//! Serde stops at the first error and forgets where values were written, so it is not used here.

mod choice;
mod field;
mod reader;
mod record;

pub(super) use choice::{Choice, choice};
pub(super) use field::{Field, REQUIRED, Rules, Slot, within};
pub(super) use jsonc_parser::ast::Value as Node;
pub(super) use reader::{Reader, Session, VERSION};
pub(super) use record::{
    Catalog, Description, FieldDescription, Record, members, read_member, record,
};
