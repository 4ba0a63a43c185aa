//! The picture: geometry, materials, light, rooms and real models.

mod atmosphere;
mod budget;
mod corpus;
mod geometry;
mod lighting;
mod materials;
mod opacity;
mod order;
mod reduction;
mod rooms;
mod shadows;
mod tint;
