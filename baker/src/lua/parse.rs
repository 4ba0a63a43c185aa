//! Parsing with `full_moon`, and its errors as diagnostics.

use std::sync::Arc;

use full_moon::ast::Ast;
use full_moon::node::Node;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, TokenType};
use full_moon::{Error, LuaVersion};

use super::tree::Bytes;
use crate::diagnostic::{Diagnostic, Source, Span};

/// Standard Lua's limit, which keeps the parser's recursion in check.
const DEEPEST_NESTING: usize = 200;
/// A chain such as `a + b + c` nests too.
const LONGEST_CHAIN: usize = 2_000;

pub fn span(source: &Arc<Source>, bytes: &Bytes) -> Span {
    let start = source.text.floor_char_boundary(bytes.start);
    Span {
        source: source.clone(),
        bytes: start..source.text.ceil_char_boundary(bytes.end.max(start)),
    }
}

pub fn bytes_of(node: &impl Node) -> Bytes {
    node.range().map_or(0..0, |(start, end)| start.bytes()..end.bytes())
}

/// Only the first syntax error is given, since the rest tend to follow from it.
pub fn parse(source: &Arc<Source>) -> Result<Ast, Diagnostic> {
    // Spaces take the place of a byte-order mark, so that offsets stay the same.
    let text = source
        .text
        .strip_prefix('\u{feff}')
        .map_or(source.text.clone(), |rest| format!("   {rest}"));
    check_nesting(source, &text)?;
    let result = full_moon::parse_fallible(&text, LuaVersion::lua54());
    let Some(error) = result.errors().iter().min_by_key(|error| error.range().0.bytes()) else {
        return Ok(result.into_ast());
    };
    let (start, end) = error.range();
    let place = span(source, &(start.bytes()..end.bytes()));
    let message = match error {
        Error::AstError(error) => error.error_message().to_owned(),
        Error::TokenizerError(error) => error.error().to_string(),
    };
    let diagnostic = Diagnostic::error(format!("syntax error: {message}")).at(&place);
    let line_start = text[..place.bytes.start].rfind('\n').map_or(0, |index| index + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    Err(match foreign_syntax(line) {
        Some(cure) => diagnostic.cure(cure),
        None => diagnostic,
    })
}

/// The cure for a habit from another language.
fn foreign_syntax(line: &str) -> Option<&'static str> {
    const HABITS: [(&[&str], &str); 5] = [
        (&["!="], "Lua writes \"not equal\" as ~="),
        (&["+=", "-=", "*=", "/=", "..=", "++"], "Lua has no compound assignment: write x = x + 1"),
        (&["&&", "||", "!"], "Lua's logical operators are `and`, `or` and `not`"),
        (&["else if"], "`elseif` is one word"),
        (&["continue"], "Lua has no `continue`: use `goto` with a label at the loop's end"),
    ];
    HABITS
        .iter()
        .find(|(signs, _)| signs.iter().any(|sign| line.contains(sign)))
        .map(|(_, cure)| *cure)
}

fn check_nesting(source: &Arc<Source>, text: &str) -> Result<(), Diagnostic> {
    let (LexerResult::Ok(tokens) | LexerResult::Recovered(tokens, _)) =
        Lexer::new(text, LuaVersion::lua54()).collect()
    else {
        return Ok(());
    };
    // For each open bracket or block, the operators and suffixes since its last separator.
    let mut chains = vec![0];
    let (mut total, mut after_operand) = (0, false);
    for token in tokens.iter().filter(|token| !token.token_type().is_trivia()) {
        use Symbol::*;
        let symbol = match token.token_type() {
            TokenType::Symbol { symbol } => Some(*symbol),
            _ => None,
        };
        let is_name = matches!(token.token_type(), TokenType::Identifier { .. });
        let separates =
            matches!(symbol, Some(Comma | Semicolon | Equal)) || (is_name && after_operand);
        after_operand = matches!(symbol, None | Some(RightParen | RightBracket | RightBrace | End));
        if let Some(chain) = chains.last_mut() {
            total -= *chain;
            *chain = if separates { 0 } else { *chain + usize::from(!is_name) };
            total += *chain;
        }
        match symbol {
            Some(LeftParen | LeftBracket | LeftBrace | Function | Do | If | Repeat) => {
                chains.push(0)
            }
            Some(RightParen | RightBracket | RightBrace | End | Until) if chains.len() > 1 => {
                total -= chains.pop().unwrap_or(0);
            }
            _ => {}
        }
        if chains.len() > DEEPEST_NESTING || total > LONGEST_CHAIN {
            let bytes = token.start_position().bytes()..token.end_position().bytes();
            let error =
                Diagnostic::error("the code nests too deeply here").at(&span(source, &bytes));
            return Err(error.cure("move parts of it into variables or functions"));
        }
    }
    Ok(())
}
