//! The Lua virtual machine.

#![no_std]
