//! Tables: an array for the keys from 1 to its length, and a hash table with linear probing.
//!
//! The array's last item is never nil, and the key after it is never in the hash table, so the
//! array's length is the table's. A removed key keeps its node until the next rehash.

use core::cmp::Ordering;

use greybox_bytecode::{Name, Number, Value, tag};
use greybox_float::is_nan;

use crate::error::Result;
use crate::heap::{Kind, OWNER_FLAG};
use crate::machine::Machine;

pub(crate) const NODES: u32 = 4;
/// The offset of the last node.
pub(crate) const NODE_MASK: u32 = 8;
pub(crate) const ARRAY: u32 = 12;
pub(crate) const LENGTH: u32 = 16;
pub(crate) const METATABLE: u32 = 20;
/// How many more keys the nodes may take.
pub(crate) const ROOM: u32 = 24;
/// For the collector's lists. Tables end before it, unless the program can have weak ones.
pub(crate) const LINK: u32 = 28;
/// In the tags of a weak table's nodes and array. The assembly loop leaves such a table to Rust.
pub(crate) const GUARDED: u32 = 0x80;
const NODE_BYTES: u32 = 8;
pub(crate) const SMALL_TABLE_FIELDS: u32 = 6;
pub(crate) const MOVED: Value = Value::tagged(tag::MOVED, 0);

/// A value that is known to be a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Table(Value);

impl Table {
    /// `None` for a value of any other type.
    pub fn of(value: Value) -> Option<Self> {
        (value.tag() == tag::TABLE).then_some(Self(value))
    }

    /// The table as a value, to store or pass on.
    pub fn value(self) -> Value {
        self.0
    }

    pub(crate) fn at(block: u32) -> Self {
        Self(Value::tagged(tag::TABLE, block))
    }

    pub(crate) fn field(self, offset: u32) -> u32 {
        self.0.payload() + offset
    }
}

/// A place in a traversal by [`Vm::next`](crate::Vm::next).
// It holds twice the items passed, or the top bit and the next node's offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor(pub(crate) u32);

const IN_NODES: u32 = 1 << 31;

/// Three quarters of the nodes may be used, and never all of them.
fn room_in(nodes: u32) -> u32 {
    nodes * 3 / 4
}

impl Machine {
    #[inline(always)]
    pub(crate) fn make_table(&mut self, items: u32, fields: u32) -> Result<Table> {
        match (items, fields) {
            (0, 1..=SMALL_TABLE_FIELDS) => self.make_small_table(fields),
            _ => self.make_any_table(items, fields),
        }
    }

    /// Most tables have a few fields and no items. Such a one is allocated along with its nodes.
    #[inline(never)]
    pub(crate) fn make_small_table(&mut self, fields: u32) -> Result<Table> {
        let count = 2 << (u32::from(fields > room_in(2)) + u32::from(fields > room_in(4)));
        let link_bytes = u32::from(self.heap.weak.is_enabled) * 4;
        let sizes = [LINK + link_bytes, 4 + count * NODE_BYTES];
        let Some([block, nodes]) = self.allocate_two(Kind::Values, sizes) else {
            return self.make_any_table(0, fields);
        };
        let (nil, zero, storage) =
            (Value::NIL, Value::integer(0), Value::tagged(tag::BLOCK, nodes));
        let [mask, room] = [(count - 1) * NODE_BYTES, room_in(count) * 2].map(Value::from_bits);
        self.memory.write(block + ROOM + link_bytes, zero);
        self.memory.write(block + NODES, [storage, mask, nil, zero, nil, room]);
        for node in 0..count {
            self.memory.write(nodes + 4 + node * NODE_BYTES, [nil, nil]);
        }
        let table = Table::at(block);
        self.roots.pinned[0] = table.0;
        Ok(table)
    }

    #[inline(never)]
    fn make_any_table(&mut self, items: u32, fields: u32) -> Result<Table> {
        let link_bytes = u32::from(self.heap.weak.is_enabled) * 4;
        let block = self.allocate(Kind::Values, LINK + link_bytes)?;
        let (nil, zero) = (Value::NIL, Value::integer(0));
        self.memory.write(block + ROOM + link_bytes, zero);
        self.memory.write(block + NODES, [self.roots.no_nodes, zero, nil, zero, nil, zero]);
        let table = Table::at(block);
        self.roots.pinned[0] = table.0;
        if items != 0 {
            self.resize_array(table, items)?;
        }
        if fields != 0 {
            self.replace_nodes(table, fields)?;
        }
        Ok(table)
    }

    /// The length, without `__len`.
    #[inline(always)]
    pub(crate) fn length(&self, table: Table) -> u32 {
        self.memory.word(table.field(LENGTH)) / 2
    }

    /// The address of item number `index`, counting from 1.
    #[inline(always)]
    pub(crate) fn item(&self, table: Table, index: u32) -> u32 {
        self.memory.value(table.field(ARRAY)).payload() + index * 4
    }

    #[inline(always)]
    pub(crate) fn metatable(&self, table: Table) -> Option<Table> {
        Table::of(self.memory.value(table.field(METATABLE)))
    }

    #[inline(never)]
    pub(crate) fn metamethod(&self, value: Value, name: Name) -> Option<Value> {
        let metatable = match Table::of(value) {
            Some(table) => self.metatable(table),
            None => Table::of(self.roots.string_metatable).filter(|_| value.is_string()),
        };
        let node = self.node(metatable?, Value::name(name));
        Some(self.memory.value(node + 4)).filter(|handler| !handler.is_nil())
    }

    /// The value under which the table holds a key, or would hold it. 2.0 and 2 are the same key,
    /// and so are two boxes of one number.
    #[inline(always)]
    fn normalize(&self, table: Table, key: Value) -> Value {
        let is_plain = key.as_integer().is_some() || !key.is_number();
        if is_plain { key } else { self.normalize_number(table, key) }
    }

    #[inline(never)]
    fn normalize_number(&self, table: Table, key: Value) -> Value {
        let Some(number) = self.number(key).map(Number::simplest) else { return key };
        if let Some(unboxed) = Value::number(number) {
            return unboxed;
        }
        let nodes = self.memory.value(table.field(NODES)).payload() + 4;
        let mut offset = self.first_offset(key);
        loop {
            offset &= self.memory.word(table.field(NODE_MASK));
            let found = self.memory.value(nodes + offset);
            if found.is_nil() {
                return key;
            }
            if self.number(found).is_some_and(|it| it.compare(number) == Some(Ordering::Equal)) {
                return found;
            }
            offset += NODE_BYTES;
        }
    }

    /// Where the search for a key that is not a name starts. A box counts by what it holds.
    #[inline(always)]
    fn first_offset(&self, key: Value) -> u32 {
        let bits = if key.is_boxed_number() { self.boxed_bits(key) } else { self.identity(key) };
        // A float's low bits are often all alike.
        (bits ^ bits >> 16).wrapping_mul(0x9e37_79b1) >> 13
    }

    #[cold]
    #[inline(never)]
    fn boxed_bits(&self, key: Value) -> u32 {
        self.number(key).map_or(0, |number| number.simplest().to_words()[1])
    }

    /// The node that holds `key`, or else the empty one where it belongs.
    #[inline(always)]
    fn node(&self, table: Table, key: Value) -> u32 {
        let nodes = self.memory.value(table.field(NODES)).payload() + 4;
        let mask = self.memory.word(table.field(NODE_MASK));
        // Names are numbered in order of use, which spreads a table's fields well as it is.
        let mut offset = match key.tag() {
            tag::NAME => key.bits() >> 5,
            _ => self.first_offset(key),
        };
        loop {
            offset &= mask;
            let found = self.memory.value(nodes + offset);
            if found == key || found.is_nil() {
                return nodes + offset;
            }
            offset += NODE_BYTES;
        }
    }

    #[inline(always)]
    fn array_index(&self, table: Table, key: Value) -> Option<u32> {
        let index = key.as_integer()? as u32;
        (index.wrapping_sub(1) < self.length(table)).then_some(index)
    }

    /// Reads without `__index`.
    #[inline(never)]
    pub(crate) fn get(&self, table: Table, key: Value) -> Value {
        let key = self.normalize(table, key);
        self.memory.value(match self.array_index(table, key) {
            Some(index) => self.item(table, index),
            None => self.node(table, key) + 4,
        })
    }

    /// [`Self::get`] for a value that a script will see.
    #[inline(always)]
    pub(crate) fn read(&mut self, table: Table, key: Value) -> Value {
        let value = self.get(table, key);
        self.note_read(table, value);
        value
    }

    #[inline(always)]
    fn note_read(&mut self, table: Table, value: Value) {
        if self.heap.marking && self.is_guarded(table) {
            self.heap.shade(value);
        }
    }

    #[inline(always)]
    pub(crate) fn is_guarded(&self, table: Table) -> bool {
        self.memory.word(table.field(NODES)) & GUARDED != 0
    }

    /// Tells the collector that a node may hold a removed key, which must not keep that alive.
    pub(crate) fn note_lost_key(&mut self, table: Table) {
        self.memory.write(table.field(0), self.memory.word(table.field(0)) | OWNER_FLAG);
    }

    /// The address of each node.
    pub(crate) fn nodes(&self, table: Table) -> impl ExactSizeIterator<Item = u32> + use<> {
        let first = self.memory.value(table.field(NODES)).payload() + 4;
        let count = self.memory.word(table.field(NODE_MASK)) / NODE_BYTES + 1;
        (0..count).map(move |index| first + index * NODE_BYTES)
    }

    /// Writes without `__newindex`.
    #[inline(never)]
    pub(crate) fn set(&mut self, table: Table, key: Value, value: Value) -> Result<()> {
        let (mut key, length) = (self.normalize(table, key), self.length(table));
        if let Some(index) = self.array_index(table, key) {
            self.heap.store(self.item(table, index), value);
            if value.is_nil() {
                self.set_length(table, length);
            }
            return Ok(());
        }
        if key == Value::integer(length as i32 + 1) && !value.is_nil() {
            return self.append_item(table, value);
        }
        let mut node = self.node(table, key);
        if self.memory.value(node).is_nil() {
            if key.is_nil() {
                return Err(self.fail("table index is nil", &[]));
            }
            if key.is_boxed_number() {
                self.roots.pinned = [table.0, key, value];
                key = self.new_boxed_key(key)?;
            }
            if value.is_nil() {
                return Ok(());
            }
            if self.memory.word(table.field(ROOM)) == 0 {
                self.roots.pinned = [table.0, key, value];
                node = self.rehash(table, key)?;
            }
            self.memory.write(table.field(ROOM), self.memory.word(table.field(ROOM)) - 2);
            self.memory.write(node, key);
        } else if value.is_nil() && key.is_in_heap() {
            self.note_lost_key(table);
            // This cycle may not have found it here yet, and now will not.
            if self.heap.marking {
                self.heap.shade(key);
            }
        }
        self.heap.store(node + 4, value);
        Ok(())
    }

    /// A whole float becomes an integer here too.
    #[cold]
    #[inline(never)]
    fn new_boxed_key(&mut self, key: Value) -> Result<Value> {
        match self.number(key) {
            Some(Number::Float(x)) if is_nan(x) => Err(self.fail("table index is NaN", &[])),
            Some(number @ Number::Float(_)) => self.make_box(number.simplest()),
            _ => Ok(key),
        }
    }

    /// Sets the array's length to at most `length`, leaving out the nils at its end.
    #[inline(never)]
    pub(crate) fn set_length(&mut self, table: Table, mut length: u32) {
        while length != 0 && self.memory.value(self.item(table, length)).is_nil() {
            length -= 1;
        }
        self.memory.write(table.field(LENGTH), length * 2);
    }

    fn array_capacity(&self, table: Table) -> u32 {
        let array = self.memory.value(table.field(ARRAY));
        if array.is_nil() { 0 } else { self.block_length(array) }
    }

    /// Adds a value that is not nil, and then the items after it that the hash table holds.
    #[inline(never)]
    pub(crate) fn append_item(&mut self, table: Table, mut value: Value) -> Result<()> {
        let mut source = None;
        while !value.is_nil() {
            let length = self.length(table) + 1;
            if length > self.array_capacity(table) {
                self.roots.pinned = [table.0, value, Value::NIL];
                self.resize_array(table, (length + length / 2).max(4))?;
            }
            self.memory.write(self.item(table, length), value);
            self.memory.write(table.field(LENGTH), length * 2);
            if let Some(node) = source {
                self.vacate(node);
            }
            if self.memory.word(table.field(NODE_MASK)) == 0 {
                break;
            }
            let node = self.node(table, Value::integer(length as i32 + 1));
            (value, source) = (self.memory.value(node + 4), Some(node));
            if value.is_nil() {
                self.vacate(node);
            }
        }
        Ok(())
    }

    /// Drops an integer key whose place is now the array.
    fn vacate(&mut self, node: u32) {
        if !self.memory.value(node).is_nil() {
            self.memory.write(node, MOVED);
            self.heap.store(node + 4, Value::NIL);
        }
    }

    /// Stores `count` values from the stack after item `before` of a table under construction.
    pub(crate) fn set_list(
        &mut self,
        table: Table,
        before: u32,
        from: u32,
        count: u32,
    ) -> Result<()> {
        let end = before + count;
        if end > self.array_capacity(table) {
            self.resize_array(table, end + before / 2)?;
        }
        for index in before + 1..=end {
            let value = self.memory.value(from + (index - before - 1) * 4);
            self.heap.store(self.item(table, index), value);
        }
        self.burn(count * 24);
        let reach = end.max(self.length(table));
        self.set_length(table, reach);
        if self.memory.word(table.field(NODE_MASK)) != 0 {
            // `{[2] = "a", "b"}`: keyed items may overlap or continue the list.
            (before + 1..=end)
                .for_each(|index| self.vacate(self.node(table, Value::integer(index as i32))));
            let node = self.node(table, Value::integer(self.length(table) as i32 + 1));
            let next = self.memory.value(node + 4);
            self.vacate(node);
            self.append_item(table, next)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn resize_array(&mut self, table: Table, capacity: u32) -> Result<()> {
        let array = self.new_block(capacity)?;
        self.memory.copy_down(array.payload() + 4, self.item(table, 1), self.length(table));
        self.replace_storage(table, ARRAY, array);
        Ok(())
    }

    #[inline(always)]
    fn replace_storage(&mut self, table: Table, field: u32, block: Value) {
        let guard = self.memory.word(table.field(NODES)) & GUARDED;
        self.heap.store(table.field(field), Value::from_bits(block.bits() | guard));
    }

    /// Gives the table empty nodes with room for `keys`.
    #[inline(never)]
    fn replace_nodes(&mut self, table: Table, keys: u32) -> Result<()> {
        let mut count = 2;
        while room_in(count) < keys.min(1 << 22) {
            count *= 2;
        }
        let nodes = self.new_block(count * 2)?;
        self.replace_storage(table, NODES, nodes);
        self.memory.write(table.field(NODE_MASK), (count - 1) * NODE_BYTES);
        self.memory.write(table.field(ROOM), room_in(count) * 2);
        Ok(())
    }

    /// Makes room for `key`, and returns its node.
    #[inline(never)]
    fn rehash(&mut self, table: Table, key: Value) -> Result<u32> {
        let (memory, old) = (self.memory, self.nodes(table));
        let count = old.len() as u32;
        let is_live = move |node: &u32| !memory.value(node + 4).is_nil();
        let live = self.nodes(table).filter(is_live).count() as u32;
        // The slack keeps a table whose keys come and go from rehashing on every insertion.
        self.replace_nodes(table, (live + 1 + live / 4).max(3))?;
        for node in old.filter(is_live) {
            let pair: [Value; 2] = memory.read(node);
            self.memory.write(self.node(table, pair[0]), pair);
        }
        self.memory.write(table.field(ROOM), self.memory.word(table.field(ROOM)) - live * 2);
        self.burn(count * 80);
        Ok(self.node(table, key))
    }

    /// The next key and value of a traversal, which starts from the default cursor.
    #[inline(never)]
    pub(crate) fn next(&mut self, table: Table, cursor: &mut Cursor) -> Option<(Value, Value)> {
        while cursor.0 < self.length(table) * 2 {
            cursor.0 += 2;
            let value = self.memory.value(self.item(table, cursor.0 / 2));
            if !value.is_nil() {
                self.note_read(table, value);
                return Some((Value::from_bits(cursor.0), value));
            }
            self.burn(24);
        }
        cursor.0 = cursor.0.max(IN_NODES);
        let nodes = self.memory.value(table.field(NODES)).payload() + 4;
        while cursor.0 - IN_NODES <= self.memory.word(table.field(NODE_MASK)) {
            let [key, value]: [Value; 2] = self.memory.read(nodes + (cursor.0 - IN_NODES));
            cursor.0 += NODE_BYTES;
            if !value.is_nil() {
                self.note_read(table, key);
                self.note_read(table, value);
                return Some((key, value));
            }
            self.burn(24);
        }
        None
    }

    /// The cursor just past `key`, if the table has or lately had it.
    pub(crate) fn cursor_after(&self, table: Table, key: Value) -> Option<Cursor> {
        let key = self.normalize(table, key);
        if key.is_nil() || self.array_index(table, key).is_some() {
            return Some(Cursor(if key.is_nil() { 0 } else { key.bits() }));
        }
        let node = self.node(table, key);
        if self.memory.value(node).is_nil() {
            // The array may have shrunk from under the traversal.
            let index = key.as_integer()? as u32;
            return (index.wrapping_sub(1) < self.array_capacity(table))
                .then_some(Cursor(IN_NODES));
        }
        let nodes = self.memory.value(table.field(NODES)).payload() + 4;
        Some(Cursor(IN_NODES + (node - nodes) + NODE_BYTES))
    }
}
