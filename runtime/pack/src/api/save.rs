crate::lua_table! {
    /// Saves on the memory card. A slot is a name of up to 8 letters, digits, `-` and `_`, or a
    /// number. Requests are served in order while the game goes on. A `reason` is `"missing"`,
    /// `"no_card"`, `"full"`, `"unformatted"`, `"swapped"`, `"damaged"`, `"newer"` or `"failed"`.
    pub enum Save as "Save" {
        /// Saves a table of up to 9 KiB, as it is at the call.
        fn Write(slot: "string|integer", data: "table", on_done: "fun(ok: boolean, reason: string?)?");
        /// Reads a table. `version` is the project's `save.version` when it was written.
        /// `is_older` is true if the last save is damaged, and this is the one before.
        fn Read(slot: "string|integer", on_done: "fun(data: table?, reason: string?, version: integer?, is_older: boolean?)");
        /// Finds out whether the card has a file for the slot.
        fn Exists(slot: "string|integer", on_done: "fun(exists: boolean, reason: string?)");
        /// Deletes the slot's file.
        fn Delete(slot: "string|integer", on_done: "fun(ok: boolean, reason: string?)?");
        /// Formats a card that is unformatted, and leaves any other as it is. Ask the player first.
        fn Format(on_done: "fun(ok: boolean, reason: string?)?");
        /// Whether any request is unfinished.
        fn IsBusy() -> "boolean";
        /// Gives the reason and the slot of a write, deletion or format that failed with no
        /// `on_done` left to call, as after a scene change. Each is given once, the oldest first.
        fn TakeFailure() -> "string?", "string?";
        /// Chooses the card, 1 or 2, for later requests in all scenes.
        fn SetPort(port: "integer");
    }
}
