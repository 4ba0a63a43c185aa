//! Finds modules that could only be loaded inside more others than the console's stack allows.

use std::collections::VecDeque;

use super::parse::span;
use super::tree::Bytes;
use super::{Files, ScriptId};
use crate::diagnostic::Diagnostic;

/// The calls from native code that the VM can nest. Loading a module is one.
const DEEPEST: usize = 20;
/// How many of them a callback takes, and how many a script's own statements.
const CALLBACK_DEPTH: usize = 1;
const SCRIPT_DEPTH: usize = 2;

/// One call of `require`.
pub(crate) struct Require {
    pub file: ScriptId,
    pub bytes: Bytes,
    pub module: ScriptId,
    /// If so, it may run when no module is loading.
    pub is_in_function: bool,
}

/// Each module is judged by the shortest way to it, so no order of loading that works is refused.
pub(crate) fn check(files: &Files, script_count: usize) -> Result<(), Diagnostic> {
    let mut while_loading = vec![Vec::new(); files.in_order.len()];
    let mut waiting = VecDeque::new();
    for require in &files.requires {
        let file = usize::from(require.file.0);
        if require.is_in_function {
            waiting.push_front((require, CALLBACK_DEPTH));
        } else if file < script_count {
            waiting.push_back((require, SCRIPT_DEPTH));
        } else {
            while_loading[file].push(require);
        }
    }
    let mut is_reached = vec![false; files.in_order.len()];
    while let Some((require, depth)) = waiting.pop_front() {
        let module = usize::from(require.module.0);
        if std::mem::replace(&mut is_reached[module], true) {
            continue;
        }
        if depth == DEEPEST {
            let source = &files.in_order[usize::from(require.file.0)].source;
            let most = DEEPEST - SCRIPT_DEPTH;
            let message = format!("more than {most} modules would load inside each other");
            return Err(Diagnostic::error(message)
                .at(&span(source, &require.bytes))
                .cure("require this module at the top of the script too, before the others"));
        }
        waiting.extend(while_loading[module].iter().map(|&next| (next, depth + 1)));
    }
    Ok(())
}
