//! The model that each animator draws, and the clips that it plays from that and from other files.

use std::collections::HashMap;
use std::sync::Arc;

use super::fields::{Animator, ClipSettings};
use super::named_clips::NamedClips;
use super::retarget::Retargeting;
use super::sampling::Take;
use super::{rigging, take_of, unknown};
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::document::MeshSource;
use crate::fit::short_list;
use crate::import::{Clip, Importer, Model, Rig};
use crate::scene::hierarchy::Entry;

/// The clip of a model that has shape keys and no clips.
const STILL_CLIP: &str = "rest";

/// An animator, with its model.
pub(super) struct Animated<'a> {
    pub entry: &'a Entry<'a>,
    pub animator: &'a Spanned<Animator>,
    /// The model's file.
    pub name: String,
    pub rig: Arc<Rig>,
    /// The sub-meshes that it draws.
    pub model: Arc<Model>,
}

impl Animated<'_> {
    /// Whether it takes a clip from another file.
    pub(super) fn borrows(&self) -> bool {
        self.animator.clips.iter().flatten().any(|clip| clip.0.file.is_some())
    }
}

/// One of an animator's clips.
pub(super) struct ChosenClip {
    pub settings: ClipSettings,
    /// The file that `take` is of.
    pub source: Arc<Rig>,
    pub take: Take,
    /// Whether something in the scene names it.
    pub is_named: bool,
}

/// Works out once what many animators ask for.
pub(super) struct Library<'a> {
    named: &'a NamedClips,
    named_only: bool,
    /// The importer's, each with a clip if it needs one for its shape keys.
    rigs: HashMap<*const Rig, Arc<Rig>>,
    models: HashMap<(*const Rig, Vec<bool>), Arc<Model>>,
    /// For each rig, whether the baker can hold all its clips.
    can_sample: HashMap<*const Rig, bool>,
    /// By model and by source: whether the one can play the other's clips.
    can_borrow: HashMap<[*const Rig; 2], bool>,
}

impl<'a> Library<'a> {
    /// With `named_only`, an animator that lists no clips keeps only those in `named`.
    pub(super) fn new(named: &'a NamedClips, named_only: bool) -> Self {
        let (rigs, models, can_sample, can_borrow) = Default::default();
        Self { named, named_only, rigs, models, can_sample, can_borrow }
    }

    /// `None` means that an error has been reported.
    pub(super) fn animated<'e>(
        &mut self,
        entry: &'e Entry<'e>,
        animator: &'e Spanned<Animator>,
        importer: &mut Importer,
        diagnostics: &mut Diagnostics,
    ) -> Option<Animated<'e>> {
        let no_model = || {
            let problem = Diagnostic::error("the animator has no model").at(&animator.span);
            problem.cure("name a glTF, .blend or FBX file as its \"skin\"")
        };
        let renderer = entry.object.components.mesh_renderer.as_ref();
        let renderer = diagnostics.take(renderer.ok_or_else(no_model))?;
        let (rig, sub_meshes) = match &*renderer.mesh {
            MeshSource::File(path) => {
                let rig = importer.rig_below(path, animator.node.as_ref(), diagnostics)?;
                (rig, renderer.sub_meshes.clone())
            }
            MeshSource::Within(path, mesh) => {
                let whole = importer.rig(path, diagnostics)?;
                let node = *diagnostics.take(whole.mesh_nodes.get(mesh).ok_or_else(no_model))?;
                (importer.subtree(&whole, node), Some(vec![whole.nodes[node].name.clone().into()]))
            }
            MeshSource::Builtin(_) => return diagnostics.take(Err(no_model())),
        };
        let rig = self.rigs.entry(Arc::as_ptr(&rig)).or_insert_with(|| {
            let mut rig = rig.clone();
            if rig.clips.is_empty() && !rig.shape_keys.keys.is_empty() {
                Arc::make_mut(&mut rig).add_clip(STILL_CLIP, [0.0, 1.0], Vec::new());
            }
            rig
        });
        let chosen = diagnostics.take(rig.chosen(sub_meshes.as_deref()))?;
        let model = self.models.entry((Arc::as_ptr(rig), chosen));
        let model = model.or_insert_with_key(|(_, chosen)| Arc::new(rig.model_of(chosen))).clone();
        let animated =
            Animated { entry, animator, name: renderer.mesh.name(), rig: rig.clone(), model };
        if rig.clips.is_empty() && !animated.borrows() {
            let problem = Diagnostic::error("the model has no clips").at(&renderer.mesh.span);
            let cure =
                "export it with its animations, give a clip a \"file\", or remove the animator";
            return diagnostics.take(Err(problem.cure(cure)));
        }
        Some(animated)
    }

    /// `None` means that an error has been reported.
    pub(super) fn clips(
        &mut self,
        animated: &Animated,
        importer: &mut Importer,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<ChosenClip>> {
        let wanted = match &animated.animator.clips {
            Some(chosen) => chosen.iter().map(|choice| (choice.0.clone(), true)).collect(),
            None => self.choose(animated),
        };
        let chosen = |(settings, is_named): (ClipSettings, bool)| {
            let source = self.source(animated, &settings, importer, diagnostics)?;
            let take = diagnostics.take(take(&source, &settings))?;
            Some(ChosenClip { settings, source, take, is_named })
        };
        // Every clip's error is reported.
        Vec::from_iter(wanted.into_iter().map(chosen)).into_iter().collect()
    }

    /// For an animator that lists no clips: each of the rig's that it keeps, and whether something
    /// names it.
    fn choose(&mut self, Animated { rig, animator, .. }: &Animated) -> Vec<(ClipSettings, bool)> {
        let can_sample = *self.can_sample.entry(Arc::as_ptr(rig)).or_insert_with(|| {
            let takes: Result<Vec<_>, _> =
                (0..rig.clips.len()).map(|it| take_of(rig, it)).collect();
            takes.is_ok_and(|takes| rigging::can_sample(rig, &takes))
        });
        let default = animator.default_clip.as_ref();
        let default = default.and_then(|name| rig.clips.iter().position(|it| it.name == **name));
        let clips = rig.clips.iter().enumerate().map(|(index, clip)| {
            let name = Spanned { value: clip.name.clone(), span: animator.span.clone() };
            let is_named = index == default.unwrap_or(0) || self.named.contains(&clip.name);
            (ClipSettings { name, ..ClipSettings::default() }, is_named)
        });
        clips.filter(|&(_, is_named)| is_named || can_sample && !self.named_only).collect()
    }

    /// The file that a clip is in. `None` means that an error has been reported.
    fn source(
        &mut self,
        Animated { rig, name, .. }: &Animated,
        settings: &ClipSettings,
        importer: &mut Importer,
        diagnostics: &mut Diagnostics,
    ) -> Option<Arc<Rig>> {
        let Some(file) = &settings.file else { return Some(rig.clone()) };
        let source = importer.clips(&file.0, diagnostics)?;
        let known = self.can_borrow.entry([rig, &source].map(Arc::as_ptr)).or_insert_with(|| {
            let checked = Retargeting::new(rig, &source).check(name);
            let lack = diagnostics.take(checked.map_err(|error| error.at(&file.span)));
            lack.map(|it| it.into_iter().for_each(|it| diagnostics.push(it.at(&file.span))))
                .is_some()
        });
        known.then_some(source)
    }
}

fn take(rig: &Rig, settings: &ClipSettings) -> Result<Take, Diagnostic> {
    let name = settings.source.as_ref().unwrap_or(&settings.name);
    let clip = match &settings.file {
        Some(file) if settings.source.is_none() => {
            implied_clip(rig, name).map_err(|error| error.at(&file.span))?
        }
        Some(_) => clip_named(rig, name, "the file has no clip")?,
        None => clip_named(rig, name, "the model has no clip")?,
    };
    let Some(range) = &settings.range else {
        return take_of(rig, clip).map_err(|error| error.at(&name.span));
    };
    let (start, end) = (rig.clips[clip].start, rig.clips[clip].start + rig.clips[clip].seconds);
    if f64::from(range.y) > end + 0.01 || f64::from(range.y) <= start && start > 0.0 {
        let problem = Diagnostic::error("the \"range\" is out of range").at(&range.span);
        return Err(problem.cure(format!("the clip lasts from {start:.3} s to {end:.3} s")));
    }
    Ok(Take { clip, seconds: range.as_dvec2().to_array().map(|it| (it - start).max(0.0)) })
}

/// `lack` begins the error.
pub(super) fn clip_named(
    rig: &Rig,
    name: &Spanned<String>,
    lack: &str,
) -> Result<usize, Diagnostic> {
    let names = || rig.clips.iter().map(|clip| clip.name.as_str());
    names().position(|it| it == name.value).ok_or_else(|| unknown(lack, name, names()))
}

/// The clip that a file is meant to give: its one of this name, or its only one that moves.
fn implied_clip(rig: &Rig, name: &str) -> Result<usize, Diagnostic> {
    let moves = |clip: &Clip| clip.channels.iter().chain(&clip.weights).any(|it| it.varies());
    // Blender puts the armature's name first.
    let is_alike =
        |clip: &Clip| clip.name.rsplit('|').next().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let tests: [&dyn Fn(&Clip) -> bool; 5] =
        [&|it| it.name == name, &is_alike, &moves, &|it| it.name.contains("mixamo.com"), &|_| true];
    let only = |test: &dyn Fn(&Clip) -> bool| {
        let mut found = (0..rig.clips.len()).filter(|&it| test(&rig.clips[it]));
        found.next().filter(|_| found.next().is_none())
    };
    tests.into_iter().find_map(only).ok_or_else(|| {
        if rig.clips.is_empty() {
            return Diagnostic::error("the file has no clips").cure("export it with its animation");
        }
        let names =
            short_list(&Vec::from_iter(rig.clips.iter().map(|it| format!("\"{}\"", it.name))));
        let problem =
            Diagnostic::error(format!("the file has several clips, and none is named \"{name}\""));
        problem.cure(format!("give one of them as the \"source\": {names}"))
    })
}
