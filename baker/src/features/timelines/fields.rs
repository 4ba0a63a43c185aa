use glam::Vec2;

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{Node, REQUIRED, Reader, choice, record, within};
use crate::document::{Color, Reference};
use crate::features::animation::fields::{Easing, TransformKey};
use crate::features::animation::fields::{FADE, MOMENT, check_order};
use crate::features::scripting::fields::Literal;
use crate::features::ui::fields::AMOUNT;

record! {
    /// A cutscene: tracks that play together.
    pub struct Timeline as "timeline" {
        /// What happens, and to which objects.
        tracks: Vec<Spanned<Track>>;
        /// Its seconds; by default up to the last key.
        duration: Option<Spanned<f32>>, MOMENT;
        /// Otherwise a script plays it.
        play_on_start: bool = true;
        /// Whether it starts again when it ends.
        r#loop: bool;
        /// Multiplies time.
        speed: f32 = 1.0, within(0.0, 16.0);
        /// It runs through a pause, and ignores the time scale.
        real_time: bool;
        /// An action or a button that skips it.
        skip_action: Option<Spanned<String>>;
        /// When it ends, the camera that was active before its first cut is so again.
        restore_camera: bool = true;
        /// Players ignore the pad while it plays.
        lock_players: bool;
    }
}

record! {
    /// The keys of one object in a timeline. It may have several kinds.
    pub struct Track as "track" checked by check {
        /// By default the timeline's own.
        object: Option<Spanned<Reference>>;
        /// Moves the object, from the first key to the last.
        transform: Vec<TransformKey>;
        /// An object that it faces for the whole timeline.
        look_at: Option<Spanned<Reference>>;
        /// For `transform` and `camera` keys that give none.
        easing: Easing;
        /// Cuts to the object's camera, and zooms it.
        camera: Vec<CameraKey>;
        /// Plays the clips of its animator, or the states of its transform animator.
        clips: Vec<ClipKey>;
        /// Starts, stops and bursts its particle system.
        particles: Vec<ParticlesKey>;
        /// Enables and disables it.
        activation: Vec<ActivationKey>;
        /// Calls its scripts' functions.
        calls: Vec<CallKey>;
        /// Fades the screen.
        fades: Vec<FadeKey>;
        /// Plays and stops sounds.
        sounds: Vec<Spanned<SoundKey>>;
        /// Changes the music.
        music: Vec<MusicKey>;
        /// Changes canvases and their elements.
        ui: Vec<UiKey>;
    }
}

fn check(track: &Track, node: &Node, reader: &mut Reader) {
    check_order(track.transform.iter().map(|key| key.time), "transform", node, reader);
    check_order(track.camera.iter().map(|key| key.time), "camera", node, reader);
    if track.look_at.is_some() && track.transform.iter().any(|key| key.rotation.is_some()) {
        let problem = Diagnostic::error("the track has both \"look_at\" and keys of \"rotation\"");
        reader.report_member(node, "look_at", problem.cure("remove one of the two"));
    }
}

record! {
    /// A moment of a camera's track.
    pub struct CameraKey as "camera_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// Makes it the active camera. By default a track's first key does, and any with no `fov`.
        cut: Option<bool>;
        /// The vertical field of view in degrees.
        fov: Option<f32>, within(10.0, 120.0);
        /// How `fov` goes on to the next key.
        easing: Option<Easing>;
    }
}

record! {
    /// The start of a clip or a state.
    pub struct ClipKey as "clip_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// Its name.
        clip: Spanned<String>, REQUIRED;
        /// Overrides the animator's.
        cross_fade: Option<f32>, FADE;
        /// Overrides the clip's.
        r#loop: Option<bool>;
    }
}

record! {
    /// A change to a particle system.
    pub struct ParticlesKey as "particles_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// Starts or stops it. By default a key with no `burst` starts it.
        play: Option<bool>;
        /// Throws this many particles at once.
        burst: Option<u32>, within(1.0, 4096.0);
    }
}

record! {
    /// A change to an object's switch.
    pub struct ActivationKey as "activation_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// What it becomes.
        enabled: bool = true;
    }
}

record! {
    /// A call to a script.
    pub struct CallKey as "call_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// A global function of the object's scripts.
        function: Spanned<String>, REQUIRED;
        /// What the function gets after the object.
        argument: Option<Literal>;
        /// Whether it is still called when the timeline is skipped.
        on_skip: bool = true;
    }
}

record! {
    /// The start of a fade of the whole screen.
    pub struct FadeKey as "fade_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// `out` hides the picture, and `in` shows it again.
        direction: FadeDirection;
        /// How long it takes.
        seconds: f32 = 0.5, FADE;
        /// What a fade out ends in.
        color: Color = Color::BLACK;
    }
}

choice! {
    pub enum FadeDirection {
        Out = "out",
        In = "in",
    }
}

record! {
    /// The start or the end of a sound.
    pub struct SoundKey as "sound_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// One of the scene's or the project's `sounds`; by default the object's `audio_source`.
        sound: Option<Spanned<String>>;
        /// Plays a named sound on the object.
        spatial: bool;
        /// Ends the sound, wherever it is playing.
        stop: bool;
    }
}

record! {
    /// A change of music.
    pub struct MusicKey as "music_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// One of the project's `music`, or `none`.
        track: Spanned<String>, REQUIRED;
        /// Whether it starts again when it ends.
        r#loop: bool = true;
        /// How long it takes to fade in, or with `none` out.
        fade_seconds: f32, FADE;
    }
}

record! {
    /// A change to a canvas or an element. What it leaves out stays as it is.
    pub struct UiKey as "ui_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// A canvas's name, an element's, or `Canvas/Element`.
        element: Spanned<String>, REQUIRED;
        /// Shows or hides it at once.
        visible: Option<bool>;
        /// Makes it show this key of the string tables at once.
        text_key: Option<Spanned<String>>;
        /// Pixels right and down from where its anchor or layout puts it.
        position: Option<Vec2>, within(-2000.0, 2000.0);
        /// Its `color`.
        color: Option<Color>;
        /// Its `tint`.
        tint: Option<Color>;
        /// Its `opacity`.
        opacity: Option<f32>, within(0.0, 1.0);
        /// The value of a bar or a slider.
        value: Option<f32>, AMOUNT;
        /// How much of its text shows.
        reveal: Option<f32>, within(0.0, 1.0);
        /// How long those six take to get there, as a tween does.
        seconds: f32, FADE;
        /// How they get there.
        easing: Easing;
    }
}
