//! Furniture made of boxes and panels. Each stands about the origin, with any wall at z = −1.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, vec3};
use greybox_order::{Face, Scene};

/// What the baker gives the lowest floor.
const BEDROCK: i16 = 256;

#[derive(Clone, Default)]
pub(crate) struct Model {
    pub faces: Vec<Face>,
    /// Where a character cannot stand: the least and greatest corner of each part.
    pub solids: Vec<[Vec3; 2]>,
    pub has_wall: bool,
}

impl Model {
    fn face(&mut self, corners: Vec<Vec3>, bias: i16, object_size: f32) {
        let (first, second) = (corners[1] - corners[0], corners[2] - corners[1]);
        let is_backing =
            first.length().max(second.length()) > 1.0 && first.cross(second).length() > 0.5;
        self.faces.push(Face {
            corners,
            bias,
            is_backing,
            is_two_sided: false,
            is_see_through: false,
            is_pinned: false,
            object_size,
        });
    }

    /// A grid of faces that spans `across` and `up` from a corner.
    fn panel(mut self, corner: Vec3, across: Vec3, up: Vec3, cells: [u32; 2], bias: i16) -> Self {
        let at = |x: u32, y: u32| {
            corner + across * (x as f32 / cells[0] as f32) + up * (y as f32 / cells[1] as f32)
        };
        for (x, y) in (0..cells[0]).flat_map(|x| (0..cells[1]).map(move |y| (x, y))) {
            let corners = vec![at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)];
            self.face(corners, bias, (across + up).length());
        }
        self
    }

    /// `foot` is the middle of its underside.
    pub(crate) fn block(mut self, foot: [f32; 3], size: [f32; 3]) -> Self {
        let size = Vec3::from(size);
        let least = Vec3::from(foot) - size * vec3(0.5, 0.0, 0.5);
        for sides in
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
        {
            let corner =
                |bits: u32| least + size * Vec3::from([0, 1, 2].map(|it| (bits >> it & 1) as f32));
            self.face(sides.map(corner).to_vec(), 0, size.length());
        }
        self.solids.push([least, least + size]);
        self
    }

    /// A vase or a trunk: eight sides and a lid.
    fn column(mut self, foot: [f32; 3], radius: f32, height: f32) -> Self {
        let (foot, up) = (Vec3::from(foot), Vec3::Y * height);
        let rim = |side: u32| {
            let (sin, cos) = (TAU * (side % 8) as f32 / 8.0).sin_cos();
            foot + vec3(sin, 0.0, cos) * radius
        };
        for side in 0..8 {
            let (from, to) = (rim(side), rim(side + 1));
            self.face(vec![from, to, to + up, from + up], 0, height);
            self.face(vec![foot + up, from + up, to + up], 0, height);
        }
        self.solids.push([foot - vec3(radius, 0.0, radius), foot + vec3(radius, height, radius)]);
        self
    }

    fn legs(self, middle: [f32; 2], apart: [f32; 2], size: [f32; 3]) -> Self {
        [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]].iter().fold(self, |model, [x, z]| {
            model.block([middle[0] + x * apart[0], 0.0, middle[1] + z * apart[1]], size)
        })
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.faces.extend(other.faces);
        self.solids.extend(other.solids);
        self
    }

    pub(crate) fn moved(mut self, transform: Affine3A) -> Self {
        let points = self.faces.iter_mut().flat_map(|it| &mut it.corners);
        points.for_each(|it| *it = transform.transform_point3(*it));
        for solid in &mut self.solids {
            let [a, b] = solid.map(|it| transform.transform_point3(it));
            *solid = [a.min(b), a.max(b)];
        }
        self
    }

    pub(crate) fn scene(&self) -> Scene {
        Scene { spare_triangles: 256, ..Scene::of_one_mesh(self.faces.clone()) }
    }

    /// How far a place on the floor is from the wall and from every part.
    pub(crate) fn gap_to(&self, place: Vec3) -> f32 {
        let gaps =
            self.solids.iter().map(|[low, high]| (place.clamp(*low, *high) - place).with_y(0.0));
        gaps.map(Vec3::length).fold(if self.has_wall { place.z + 1.0 } else { f32::MAX }, f32::min)
    }
}

pub(crate) fn floor() -> Model {
    Model::default().panel(vec3(-8.0, 0.0, 8.0), Vec3::X * 16.0, Vec3::Z * -16.0, [4, 4], BEDROCK)
}

/// A floor that ends at a wall of so many faces.
pub(crate) fn room(cells: [u32; 2]) -> Model {
    Model { has_wall: true, ..Model::default() }
        .panel(vec3(-8.0, 0.0, 8.0), Vec3::X * 16.0, Vec3::Z * -9.0, [4, 3], BEDROCK)
        .panel(vec3(-4.0, 0.0, -1.0), Vec3::X * 8.0, Vec3::Y * 3.0, cells, 0)
}

pub(crate) fn table() -> Model {
    table_of([1.8, 0.72, 0.9], 0.06, 0.08, 0.1)
}

/// The height is that of its underside, and the legs are `inset` from its edges.
pub(crate) fn table_of([width, height, depth]: [f32; 3], top: f32, leg: f32, inset: f32) -> Model {
    let apart = [width, depth].map(|it| it - leg - 2.0 * inset);
    Model::default().block([0.0, height, 0.0], [width, top, depth]).legs(
        [0.0; 2],
        apart,
        [leg, height, leg],
    )
}

pub(crate) fn chair() -> Model {
    Model::default()
        .block([0.0, 0.42, 0.0], [0.45, 0.05, 0.45])
        .block([0.0, 0.47, 0.2], [0.45, 0.5, 0.05])
        .legs([0.0; 2], [0.38, 0.38], [0.05, 0.42, 0.05])
}

pub(crate) fn dining_set() -> Model {
    let chair_at = |x: f32, z: f32| {
        let turn = Affine3A::from_rotation_y(if z < 0.0 { TAU / 2.0 } else { 0.0 });
        chair().moved(Affine3A::from_translation(vec3(x, 0.0, z)) * turn)
    };
    let laid = table().column([0.5, 0.78, 0.1], 0.08, 0.25).column([-0.5, 0.78, -0.2], 0.15, 0.02);
    laid.and(chair_at(0.35, 0.55)).and(chair_at(-0.35, 0.7)).and(chair_at(0.0, -0.55))
}

pub(crate) fn bed() -> Model {
    Model::default()
        .block([0.0, 0.0, -0.95], [1.5, 1.0, 0.08])
        .block([0.0, 0.2, 0.09], [1.5, 0.15, 2.0])
        .block([0.0, 0.35, 0.07], [1.4, 0.2, 1.9])
        .block([0.3, 0.55, -0.65], [0.55, 0.1, 0.35])
        .legs([0.0, 0.1], [1.3, 1.8], [0.1, 0.2, 0.1])
        .block([1.1, 0.0, -0.75], [0.45, 0.5, 0.45])
}

pub(crate) fn sideboard() -> Model {
    Model::default().block([0.0, 0.0, -0.7], [5.0, 0.9, 0.5]).column([1.9, 0.9, -0.7], 0.1, 0.3)
}

pub(crate) fn bookcase() -> Model {
    let mut model = Model::default()
        .block([0.0, 0.0, -0.97], [1.6, 1.84, 0.02])
        .block([-0.82, 0.0, -0.8], [0.04, 1.84, 0.36])
        .block([0.82, 0.0, -0.8], [0.04, 1.84, 0.36]);
    for level in 0..4 {
        let height = 0.6 * level as f32;
        model = model.block([0.0, height, -0.79], [1.6, 0.04, 0.34]);
        for book in (0..3).filter(|_| level < 3) {
            let x = -0.65 + 0.5 * book as f32 + 0.12 * level as f32;
            model = model.block([x, height + 0.04, -0.8], [0.14, 0.3, 0.22]);
        }
    }
    model
}

pub(crate) fn pictures() -> Model {
    let hang = |model: Model, corner: Vec3, width: f32, height: f32| {
        model.panel(corner, Vec3::X * width, Vec3::Y * height, [1, 1], 0)
    };
    let framed = Model::default().block([-1.5, 1.2, -0.98], [1.2, 0.9, 0.04]);
    let framed = hang(framed, vec3(-2.0, 1.3, -0.955), 1.0, 0.7);
    hang(hang(framed, vec3(0.0, 0.5, -0.99), 0.8, 2.3), vec3(1.5, 1.4, -0.995), 0.4, 0.4)
}

pub(crate) fn rugs() -> Model {
    let rug = |model: Model, corner: Vec3, width: f32, depth: f32| {
        model.panel(corner, Vec3::X * width, Vec3::Z * -depth, [1, 1], 0)
    };
    let large = rug(Model::default(), vec3(-2.0, 0.01, 1.5), 4.0, 3.0);
    rug(large, vec3(0.6, 0.02, 1.2), 0.9, 0.6)
        .and(table().moved(Affine3A::from_translation(Vec3::Y * 0.02)))
}

pub(crate) fn stairs() -> Model {
    let step = |model: Model, step: u32| {
        model.block([-1.0 + 0.3 * step as f32, 0.0, -0.25], [0.3, 0.2 * (step + 1) as f32, 1.5])
    };
    (0..8).fold(Model::default(), step)
}

/// With crates and a table right behind it.
pub(crate) fn thin_wall() -> Model {
    let behind = table().moved(Affine3A::from_translation(vec3(-0.8, 0.0, -0.55)));
    behind
        .block([0.0, 0.0, 0.0], [4.0, 2.5, 0.1])
        .block([1.0, 0.0, -0.4], [0.6, 0.6, 0.6])
        .block([0.2, 0.0, 0.35], [0.5, 0.5, 0.5])
}

/// Small faces, as a character has.
pub(crate) fn character(foot: Vec3) -> Model {
    (0..6).fold(Model::default(), |model, ring| {
        model.column((foot + Vec3::Y * 0.28 * ring as f32).into(), 0.22, 0.28)
    })
}
