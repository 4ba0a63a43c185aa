//! Parsing with `full_moon`, and its errors as diagnostics.

use std::sync::Arc;

use full_moon::ast::{Ast, FunctionCall};
use full_moon::node::Node;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, Token, TokenType};
use full_moon::{Error, LuaVersion};

use super::tree::Bytes;
use crate::diagnostic::{Diagnostic, Source, Span};

/// Standard Lua's limit, which keeps the parser's recursion in check.
const DEEPEST_NESTING: usize = 200;
/// A chain such as `a + b + c` nests too, in the tree.
const LONGEST_CHAIN: usize = 10_000;
/// What counts for this much of a chain also makes the parser recurse, as `a .. b .. c` does.
const RECURSIVE_LINK: usize = 5;

pub(crate) fn span(source: &Arc<Source>, bytes: &Bytes) -> Span {
    let start = source.text.floor_char_boundary(bytes.start);
    Span {
        source: source.clone(),
        bytes: start..source.text.ceil_char_boundary(bytes.end.max(start)),
    }
}

pub(crate) fn bytes_of(node: &impl Node) -> Bytes {
    node.range().map_or(0..0, |(start, end)| start.bytes()..end.bytes())
}

/// Only the first syntax error is given, since the rest tend to follow from it.
pub(crate) fn parse(source: &Arc<Source>) -> Result<Ast, Diagnostic> {
    let mut text = with_plain_spacing(&source.text);
    // The lexer panics at a backtick in code, so it first sees another character that Lua lacks.
    let masked = text.replace('`', "$");
    match Lexer::new(&masked, LuaVersion::lua54()).collect() {
        LexerResult::Ok(mut tokens) => {
            tokens.retain(|token| !token.token_type().is_trivia());
            check_nesting(source, &tokens)?;
            bridge_parser_gaps(&mut text, &tokens);
        }
        LexerResult::Recovered(_, errors) | LexerResult::Fatal(errors) => {
            let first = errors.into_iter().next().map(Error::TokenizerError);
            return Err(syntax_error(source, first.as_ref()));
        }
    }
    let result = full_moon::parse_fallible(&text, LuaVersion::lua54());
    match result.errors().iter().min_by_key(|error| error.range().0.bytes()) {
        None => Ok(result.into_ast()),
        first => Err(syntax_error(source, first)),
    }
}

/// `full_moon` lacks some of what Lua skips: form feeds, a first line that starts with `#`, and a
/// second line break after `\z`. They become spaces, so strings are read from the source itself.
fn with_plain_spacing(source: &str) -> String {
    let mut text = source.replace(['\x0b', '\x0c'], " ");
    if text.starts_with('#') {
        let end = text.find('\n').unwrap_or(text.len());
        text.replace_range(..end, &" ".repeat(end));
    }
    for (start, escape) in source.match_indices("\\z") {
        let after = start + escape.len();
        let end = text.len() - text[after..].trim_ascii_start().len();
        // The first break stays, since it may end a comment.
        if let Some(first) = text[after..end].find('\n').map(|offset| after + offset + 1) {
            text.replace_range(first..end, &" ".repeat(end - first));
        }
    }
    text
}

fn syntax_error(source: &Arc<Source>, error: Option<&Error>) -> Diagnostic {
    let (start, end) = error.map(Error::range).unwrap_or_default();
    let (place, text) = (span(source, &(start.bytes()..end.bytes())), &source.text);
    let message = match error {
        _ if text[place.bytes.start..].starts_with('`') => "strings take \" or ' quotes".to_owned(),
        Some(Error::AstError(error)) => error.error_message().to_owned(),
        Some(Error::TokenizerError(error)) => error.error().to_string(),
        None => "this is not Lua".to_owned(),
    };
    let diagnostic = Diagnostic::error(format!("syntax error: {message}")).at(&place);
    let line_start = text[..place.bytes.start].rfind('\n').map_or(0, |index| index + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    match foreign_syntax(line) {
        Some(cure) => diagnostic.cure(cure),
        None => diagnostic,
    }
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

fn symbol_of(token: &Token) -> Option<Symbol> {
    match token.token_type() {
        TokenType::Symbol { symbol } => Some(*symbol),
        _ => None,
    }
}

/// `full_moon` takes a semicolon only after a statement, and `break` only at a block's end. So an
/// empty statement becomes a space, and any other `break` a call for [`is_break`] to recognise.
fn bridge_parser_gaps(text: &mut String, tokens: &[Token]) {
    use Symbol::*;
    let (mut is_between_statements, mut in_function_head) = (true, false);
    for (index, token) in tokens.iter().enumerate() {
        let symbol_at = |index: usize| tokens.get(index).and_then(symbol_of);
        let (symbol, bytes) =
            (symbol_of(token), token.start_position().bytes()..token.end_position().bytes());
        let is_early_break = symbol == Some(Break)
            && !matches!(symbol_at(index.wrapping_sub(1)), Some(Dot | Colon))
            && !matches!(symbol_at(index + 1), Some(End | Else | ElseIf | Until));
        if is_early_break {
            text.replace_range(bytes, "_b();");
        } else if symbol == Some(Semicolon) && is_between_statements {
            text.replace_range(bytes, " ");
        }
        in_function_head |= symbol == Some(Function);
        is_between_statements = is_early_break
            || matches!(symbol, Some(Semicolon | Do | Then | Else | Repeat))
            || (symbol == Some(RightParen) && std::mem::take(&mut in_function_head));
    }
}

pub(crate) fn is_break(source: &Source, call: &FunctionCall) -> bool {
    let name = bytes_of(call.prefix());
    name.len() == "_b".len()
        && source.text.get(name.start..).is_some_and(|rest| rest.starts_with("break"))
}

fn check_nesting(source: &Arc<Source>, tokens: &[Token]) -> Result<(), Diagnostic> {
    // For each open bracket or block, the operators and suffixes since its last separator.
    let mut chains = vec![0];
    let (mut total, mut after_operand) = (0, false);
    for token in tokens {
        use Symbol::*;
        let symbol = symbol_of(token);
        let is_name = matches!(token.token_type(), TokenType::Identifier { .. });
        let separates = matches!(symbol, Some(Comma | Semicolon | Equal | TwoColons))
            || matches!(symbol, Some(Goto | Local | Return | Break | While | For | Do | Repeat))
            || matches!(symbol, Some(If | Then | ElseIf | Else))
            || ((is_name || symbol == Some(Function)) && after_operand);
        let is_string_call = symbol.is_none() && !is_name && after_operand;
        let link = match symbol {
            None => usize::from(is_string_call),
            Some(TwoDots | Caret | Not | Hash) => RECURSIVE_LINK,
            Some(Minus | Tilde) if !after_operand => RECURSIVE_LINK,
            Some(_) => 1,
        };
        after_operand = matches!(symbol, None | Some(RightParen | RightBracket | RightBrace | End));
        if let Some(chain) = chains.last_mut() {
            total -= *chain;
            *chain = if separates { 0 } else { *chain + link };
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
        // The first chain is the file's own.
        if chains.len() - 1 > DEEPEST_NESTING || total > LONGEST_CHAIN {
            let bytes = token.start_position().bytes()..token.end_position().bytes();
            let error =
                Diagnostic::error("the code nests too deeply here").at(&span(source, &bytes));
            return Err(error.cure("move parts of it into variables or functions"));
        }
    }
    Ok(())
}
