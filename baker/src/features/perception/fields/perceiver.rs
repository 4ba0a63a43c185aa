use crate::diagnostic::Spanned;
use crate::document::json::{REQUIRED, record, within};

record! {
    /// Sees along the object's −Z, hears and remembers. It notices all who are not its friends.
    pub struct Perceiver as "perceiver" {
        /// A disabled perceiver senses nothing new.
        enabled: bool = true;
        /// Its side. Others of it are friends.
        faction: String = "enemy".into();
        /// Metres.
        sight_range: f32 = 10.0, within(0.0, 500.0);
        /// The cone's whole angle, in degrees.
        field_of_view: f32 = 110.0, within(1.0, 360.0);
        /// Metres from the object up to its eyes.
        eye_height: f32 = 1.4, within(-40.0, 40.0);
        /// Whether a solid collider in between hides a thing.
        require_line_of_sight: bool = true;
        /// It hears no noise from farther than this many metres, however loud.
        hearing_range: f32 = 20.0, within(0.0, 500.0);
        /// For how long it remembers where something was.
        memory_seconds: f32 = 4.0, within(0.0, 3600.0);
        /// The seconds between looks.
        interval: f32 = 0.2, within(0.0, 60.0);
    }
}

record! {
    /// How one faction regards others. It is neutral to the rest: it notices them, and neither
    /// chases nor flees.
    pub struct Faction as "faction" {
        /// What perceivers and perceivables call it.
        name: Spanned<String>, REQUIRED;
        /// Those that it chases or flees.
        hostile: Vec<Spanned<String>>;
        /// Those that it does not notice.
        friendly: Vec<Spanned<String>>;
    }
}
