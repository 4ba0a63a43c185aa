//! The `#[gate]` attribute, which tells the baker's linker where optional code begins.

use proc_macro::{TokenStream, TokenTree};

/// `#[gate(feature, condition, …)]` links a function, and whatever only it reaches, into the scenes
/// that meet one of the conditions. The report counts that code under `feature`.
///
/// A condition is the name of a pack section that has records, or of a Lua table that a script
/// names. The caller must test the same condition, since a gate that is not linked traps.
#[proc_macro_attribute]
pub fn gate(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let words: Vec<String> = names(arguments).collect();
    let name = names(function.clone()).skip_while(|word| word != "fn").nth(1);
    let attributes = match (&words[..], name) {
        ([feature, conditions @ ..], Some(name)) if !conditions.is_empty() => {
            let section = format!(".text.gate.{feature}.{}.{name}", conditions.join("$"));
            format!(
                "#[inline(never)] #[cfg_attr(target_os = \"psx\", unsafe(link_section = {section:?}))]"
            )
        }
        _ => "compile_error!(\"write #[gate(feature, condition)] before a function\");".into(),
    };
    attributes.parse::<TokenStream>().into_iter().flatten().chain(function).collect()
}

fn names(tokens: TokenStream) -> impl Iterator<Item = String> {
    tokens.into_iter().filter(|token| matches!(token, TokenTree::Ident(_))).map(|it| it.to_string())
}
