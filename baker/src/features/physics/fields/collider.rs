use glam::Vec3;
use greybox_physics::records::collider::{LAYERS, LONGEST};

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::MeshSource;
use crate::document::json::{Choice, Node, Reader, Rules, choice, record, within};

pub(super) const LAYER: Rules = within(0.0, LAYERS as f64 - 1.0);
pub(super) const OFFSET: Rules = within(-LONGEST as f64, LONGEST as f64);

record! {
    /// A volume that blocks characters and bodies, or a trigger that only reports them. Sizes are
    /// in the object's space, and those left out are fitted to its mesh.
    pub struct Collider as "collider" checked by check {
        /// Whether it takes part.
        enabled: bool = true;
        /// By default `mesh` if that field is given, else `capsule` with a `height`, else `sphere`
        /// with a `radius`, else `box`. A `mesh` must be static and cannot be a trigger;
        /// `auto` is `mesh` where it can be, else `box`.
        r#type: Option<ColliderType>;
        /// A box's width, height and depth in metres.
        size: Option<Vec3>, within(0.0, LONGEST as f64);
        /// Of a sphere or a capsule.
        radius: Option<f32>, within(0.005, LONGEST as f64 / 2.0);
        /// Of a capsule, from end to end along the object's Y.
        height: Option<f32>, within(0.01, LONGEST as f64);
        /// From the object to the volume's centre.
        offset: Option<Vec3>, OFFSET;
        /// The model to collide with or fit to, in place of the `mesh_renderer`'s.
        mesh: Option<Spanned<MeshSource>>;
        /// How far a `mesh` collider may stray from its model, in metres, to be simpler: by default
        /// 0.01, or 0.1 if its type is `auto`, and up to 0.2 for a model whose faces are crowded.
        /// With 0, every triangle is kept.
        tolerance: Option<f32>, within(0.0, 1.0);
        /// What scripts read as the `material` of a hit on it. By default it is the name of the
        /// `mesh_renderer`'s material, or else of the model's.
        material: Option<String>;
        /// Reports what enters it, and blocks nothing.
        is_trigger: bool;
        /// Whether a trigger's script hears of the static solids in it, such as floors and walls. By
        /// default it hears only of those that it flies into, and of none if it is part of a
        /// character or an agent.
        meets_static: Option<bool>;
        /// Its layer.
        layer: u32, LAYER;
        /// The layers that it meets; all by default. Two colliders meet if each lists the other's.
        collides_with: Option<Vec<u32>>, LAYER;
    }
}

choice! {
    pub enum ColliderType {
        Box = "box",
        Sphere = "sphere",
        Capsule = "capsule",
        Mesh = "mesh",
        Auto = "auto",
    }
}

impl Collider {
    pub(crate) fn shape(&self) -> ColliderType {
        self.r#type.unwrap_or(match self {
            Self { mesh: Some(_), .. } => ColliderType::Mesh,
            Self { height: Some(_), .. } => ColliderType::Capsule,
            Self { radius: Some(_), size: None, .. } => ColliderType::Sphere,
            _ => ColliderType::Box,
        })
    }
}

fn check(collider: &Collider, node: &Node, reader: &mut Reader) {
    let shape = collider.shape();
    let is_round = matches!(shape, ColliderType::Sphere | ColliderType::Capsule);
    for (key, is_given, applies) in [
        ("size", collider.size.is_some(), matches!(shape, ColliderType::Box | ColliderType::Auto)),
        ("radius", collider.radius.is_some(), is_round),
        ("height", collider.height.is_some(), shape == ColliderType::Capsule),
    ] {
        if is_given && !applies {
            let problem = Diagnostic::warning(format!(
                "\"{key}\" does nothing to a {} collider",
                shape.word()
            ));
            reader.report_member(node, key, problem.cure("remove it, or change \"type\""));
        }
    }
    if shape == ColliderType::Mesh && collider.is_trigger {
        let problem = Diagnostic::error("a mesh collider has no inside, so it cannot be a trigger");
        reader.report_member(node, "is_trigger", problem.cure("use a box, sphere or capsule"));
    }
    if let (ColliderType::Capsule, Some(radius), Some(height)) =
        (shape, collider.radius, collider.height)
    {
        check_capsule(radius, height, node, reader);
    }
}

pub(super) fn check_capsule(radius: f32, height: f32, node: &Node, reader: &mut Reader) {
    if height < 2.0 * radius {
        let problem =
            Diagnostic::error(format!("the capsule's \"height\" of {height} is out of range"))
                .cure(format!("it includes both round ends, so make it at least {}", 2.0 * radius));
        reader.report_member(node, "height", problem);
    }
}
