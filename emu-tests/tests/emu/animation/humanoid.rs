//! One person's skeleton and one clip, in the many ways that files have them.

use emu_tests::json;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use greybox_art::glb::{FLOAT, Glb};
use greybox_art::mesh::{Mesh, Paint, Vertex};

/// Each one's name, its parent, and the way from there with the arms held out.
pub(super) const BONES: [(&str, usize, [f32; 3]); 15] = [
    ("Hips", 0, [0.0, 1.0, 0.0]),
    ("Spine", 0, [0.0, 0.4, 0.0]),
    ("Head", 1, [0.0, 0.2, 0.0]),
    ("LeftArm", 1, [0.2, 0.1, 0.0]),
    ("LeftForeArm", 3, [0.3, 0.0, 0.0]),
    ("LeftHand", 4, [0.3, 0.0, 0.0]),
    ("RightArm", 1, [-0.2, 0.1, 0.0]),
    ("RightForeArm", 6, [-0.3, 0.0, 0.0]),
    ("RightHand", 7, [-0.3, 0.0, 0.0]),
    ("LeftUpLeg", 0, [0.1, 0.0, 0.0]),
    ("LeftLeg", 9, [0.0, -0.5, 0.0]),
    ("LeftFoot", 10, [0.0, -0.5, 0.0]),
    ("RightUpLeg", 0, [-0.1, 0.0, 0.0]),
    ("RightLeg", 12, [0.0, -0.5, 0.0]),
    ("RightFoot", 13, [0.0, -0.5, 0.0]),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stance {
    ArmsOut,
    ArmsDown,
    /// Where the clip ends, after a second.
    Stride,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Humanoid {
    pub prefix: &'static str,
    /// It has only the first so many bones.
    pub bones: usize,
    /// The metres in one of its bones' units.
    pub unit: f32,
    /// Each bone's Y lies along it, and it is rolled by this many degrees. Otherwise it has the
    /// model's axes.
    pub roll: Option<f32>,
    /// How many times as long as usual its legs are, and the rest of it.
    pub build: [f32; 2],
    pub yaw: f32,
    pub stored: Stance,
    /// The size of the triangle on each bone. With none, the file has no skin.
    pub flesh: Option<f32>,
    pub has_clip: bool,
}

impl Humanoid {
    pub(super) const MODEL: Self = Self {
        prefix: "",
        bones: BONES.len(),
        unit: 1.0,
        roll: Some(0.0),
        build: [1.0; 2],
        yaw: 0.0,
        stored: Stance::ArmsOut,
        flesh: Some(0.1),
        has_clip: false,
    };
    pub(super) const CLIP: Self = Self { flesh: None, has_clip: true, ..Self::MODEL };

    /// Each bone's frame in the model's space.
    pub(super) fn pose(self, stance: Stance) -> Vec<Affine3A> {
        let (mut turns, mut frames) = (Vec::<Quat>::new(), Vec::<Affine3A>::new());
        let facing = Quat::from_rotation_y(self.yaw.to_radians());
        for (bone, &(name, parent, way)) in BONES.iter().enumerate().take(self.bones) {
            let degrees = match (stance, name) {
                (Stance::ArmsDown, "LeftArm") => Vec3::Z * -50.0,
                (Stance::ArmsDown, "RightArm") => Vec3::Z * 50.0,
                (Stance::Stride, "Hips") => Vec3::Y * 25.0,
                (Stance::Stride, "LeftArm") => Vec3::Z * 70.0,
                (Stance::Stride, "LeftForeArm" | "RightArm") => Vec3::Y * -60.0,
                (Stance::Stride, "LeftUpLeg") => Vec3::X * -40.0,
                (Stance::Stride, "LeftLeg") => Vec3::X * 50.0,
                _ => Vec3::ZERO,
            };
            let lunge =
                Vec3::new(0.0, -0.1, 0.5) * f32::from(bone == 0 && stance == Stance::Stride);
            let is_leg = bone == 0 || name.ends_with("Leg") || name.ends_with("Foot");
            let way = (Vec3::from(way) + lunge) * self.build[usize::from(!is_leg)];
            let above = turns.get(parent).copied().unwrap_or(facing);
            let place =
                frames.get(parent).map_or(Vec3::ZERO, |it| it.translation.into()) + above * way;
            turns.push(above * Quat::from_scaled_axis(degrees.map(f32::to_radians)));
            let along = BONES[1..].iter().find(|it| it.1 == bone).unwrap_or(&BONES[bone]).2;
            let axes = self.roll.map_or(Quat::IDENTITY, |roll| {
                Quat::from_rotation_arc(Vec3::Y, Vec3::from(along).normalize())
                    * Quat::from_rotation_y(roll.to_radians())
            });
            frames.push(Affine3A::from_scale_rotation_translation(
                Vec3::splat(self.unit),
                turns[bone] * axes,
                place,
            ));
        }
        frames
    }

    /// Each bone's position and rotation in its parent.
    fn locals(self, stance: Stance) -> Vec<([f32; 3], [f32; 4])> {
        let frames = self.pose(stance);
        let local = |bone: usize| {
            let above = if bone == 0 {
                Affine3A::from_scale(Vec3::splat(self.unit))
            } else {
                frames[BONES[bone].1]
            };
            let (_, rotation, position) =
                (above.inverse() * frames[bone]).to_scale_rotation_translation();
            (position.into(), rotation.into())
        };
        (0..self.bones).map(local).collect()
    }

    pub(super) fn glb(self) -> Vec<u8> {
        let (mut glb, floats) =
            (Glb::default(), |shape: &str| json!({"type": shape, "componentType": FLOAT}));
        for (bone, (position, rotation)) in self.locals(self.stored).into_iter().enumerate() {
            let children = Vec::from_iter((1..self.bones).filter(|&it| BONES[it].1 == bone));
            let name = format!("{}{}", self.prefix, BONES[bone].0);
            glb.add("nodes", json!({"name": name, "translation": position, "rotation": rotation, "children": children}));
        }
        let mut roots =
            vec![glb.add(
                "nodes",
                json!({"name": "Armature", "scale": ([self.unit; 3]), "children": [0]}),
            )];
        if let Some(size) = self.flesh {
            let frames = self.pose(self.stored);
            let corners = frames
                .iter()
                .flat_map(|it| Vec3::AXES.map(|axis| Vec3::from(it.translation) + size * axis));
            let vertex =
                |position| Vertex { position, normal: Vec3::Y, uv: Vec2::ZERO, color: Vec3::ONE };
            let indices = (0..3 * self.bones as u32).collect();
            let mut primitive = glb.primitive(&Mesh {
                vertices: corners.map(vertex).collect(),
                indices,
                ..Mesh::new(Paint::Color(Vec3::ONE), 1.0)
            });
            let joints = Vec::from_iter((0..3 * self.bones as u8).map(|it| [it / 3, 0, 0, 0]));
            primitive["attributes"]["JOINTS_0"] =
                glb.accessor(&joints, json!({"type": "VEC4", "componentType": 5121})).into();
            primitive["attributes"]["WEIGHTS_0"] =
                glb.accessor(&vec![[1.0_f32, 0.0, 0.0, 0.0]; joints.len()], floats("VEC4")).into();
            let undo =
                Vec::from_iter(frames.iter().map(|it| Mat4::from(it.inverse()).to_cols_array()));
            let undo = glb.accessor(&undo, floats("MAT4"));
            let skin = glb.add(
                "skins",
                json!({"joints": Vec::from_iter(0..self.bones), "inverseBindMatrices": undo}),
            );
            let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
            roots.push(glb.add("nodes", json!({"name": "Body", "mesh": mesh, "skin": skin})));
        }
        let takes =
            [("Take 001", [self.stored; 2]), ("mixamo.com", [Stance::ArmsDown, Stance::Stride])];
        for (name, stances) in takes.into_iter().filter(|_| self.has_clip) {
            let (input, [from, to]) = (
                glb.accessor(&[0.0_f32, 1.0], floats("SCALAR")),
                stances.map(|it| self.locals(it)),
            );
            let mut outputs =
                vec![(0, "translation", glb.accessor(&[from[0].0, to[0].0], floats("VEC3")))];
            for bone in 0..self.bones {
                outputs.push((
                    bone,
                    "rotation",
                    glb.accessor(&[from[bone].1, to[bone].1], floats("VEC4")),
                ));
            }
            let samplers =
                Vec::from_iter(outputs.iter().map(|it| json!({"input": input, "output": it.2})));
            let channels = outputs.iter().enumerate().map(
                |(sampler, it)| json!({"sampler": sampler, "target": {"node": it.0, "path": it.1}}),
            );
            glb.add(
                "animations",
                json!({"name": name, "samplers": samplers, "channels": Vec::from_iter(channels)}),
            );
        }
        glb.finish(&roots)
    }
}
