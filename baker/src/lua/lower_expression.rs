//! Resolves the names in expressions, and works out what is constant.

use full_moon::ast::{self, BinOp, Call, Field, FunctionArgs, Index, Prefix, Suffix, UnOp, Var};
use full_moon::tokenizer::{StringLiteralQuoteType, TokenReference, TokenType};
use greybox_bytecode::api::Parameter;
use greybox_bytecode::library::Library;
use greybox_bytecode::number::{Operator, negate};
use greybox_bytecode::{Value, tag};

use super::lint::Access;
use super::lower::{Context, Lowerer, text_of};
use super::nesting::Require;
use super::parse::{bytes_of, span};
use super::tree::{Bytes, Comparison, Expression, Global, Kind, Unary, VariableId};
use super::{Mention, literal};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::spelling::Vocabulary;

/// Stands in for what had an error.
const FAULTY: Kind = Kind::Varargs;
/// Of the locals in scope, the innermost this many may be suggested for a misspelt name.
const SUGGESTED_LOCALS: usize = 250;

impl Expression {
    pub(crate) fn constant(&self) -> Option<Value> {
        match self.kind {
            Kind::Constant(value) | Kind::Api(value, _) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn api_table(&self) -> Option<u8> {
        self.constant()
            .filter(|value| value.tag() == tag::API_TABLE)
            .map(|value| value.payload() as u8)
    }
}

impl Lowerer<'_> {
    pub(crate) fn expressions<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e ast::Expression>,
    ) -> Vec<Expression> {
        list.into_iter().map(|expression| self.expression(expression)).collect()
    }

    pub(crate) fn expression(&mut self, expression: &ast::Expression) -> Expression {
        let (kind, bytes) = match expression {
            ast::Expression::BinaryOperator { lhs, binop, rhs } => {
                let (left, right) = (self.expression(lhs), self.expression(rhs));
                (binary(binop, left, right), bytes_of(binop))
            }
            ast::Expression::UnaryOperator { unop, expression } => {
                (self.unary(unop, expression), bytes_of(unop))
            }
            ast::Expression::Parentheses { expression, .. } => {
                let inner = self.expression(expression);
                if !matches!(inner.kind, Kind::Call(..) | Kind::Method(..) | Kind::Varargs) {
                    return inner;
                }
                let bytes = inner.bytes.clone();
                (Kind::First(Box::new(inner)), bytes)
            }
            ast::Expression::Function(function) => (
                Kind::Function(self.function(None, function.body(), false)),
                bytes_of(function.function_token()),
            ),
            ast::Expression::FunctionCall(call) => {
                return self.chain(call.prefix(), call.suffixes());
            }
            ast::Expression::TableConstructor(table) => return self.table(table),
            ast::Expression::Number(token) => {
                (self.number(&text_of(token), &bytes_of(token)), bytes_of(token))
            }
            ast::Expression::String(token) => return self.string(token),
            ast::Expression::Symbol(token) => (self.symbol(token), bytes_of(token)),
            ast::Expression::Var(Var::Name(name)) => return self.read_name(name),
            ast::Expression::Var(Var::Expression(path)) => {
                return self.chain(path.prefix(), path.suffixes());
            }
            other => (self.foreign(&bytes_of(other)), bytes_of(other)),
        };
        Expression { kind, bytes }
    }

    fn faulty(&mut self, bytes: &Bytes, error: Diagnostic) -> Kind {
        self.report(bytes, error);
        FAULTY
    }

    fn foreign(&mut self, bytes: &Bytes) -> Kind {
        self.faulty(bytes, Diagnostic::error("this expression is not Lua 5.4"))
    }

    fn symbol(&mut self, token: &TokenReference) -> Kind {
        match text_of(token).as_str() {
            "nil" => Kind::Constant(Value::NIL),
            "true" => Kind::Constant(Value::TRUE),
            "false" => Kind::Constant(Value::FALSE),
            _ if self.function.is_variadic => Kind::Varargs,
            _ => {
                let error = Diagnostic::error("`...` is outside a function that takes it");
                self.faulty(&bytes_of(token), error.cure("add `...` to the function's parameters"))
            }
        }
    }

    fn number(&mut self, text: &str, bytes: &Bytes) -> Kind {
        match literal::number(text) {
            Ok(value) => {
                if let Some(warning) = literal::precision_warning(text, value) {
                    self.report(bytes, warning);
                }
                Kind::Constant(value)
            }
            Err(error) => self.faulty(bytes, error),
        }
    }

    fn string(&mut self, token: &TokenReference) -> Expression {
        let bytes = bytes_of(token);
        let text = match token.token_type() {
            TokenType::StringLiteral {
                literal,
                quote_type: StringLiteralQuoteType::Brackets,
                ..
            } => Ok(literal::long_string(literal)),
            TokenType::StringLiteral { literal, .. } => literal::quoted_string(literal),
            _ => Ok(Vec::new()),
        };
        let kind = match text {
            Ok(text) => Kind::Constant(Value::name(self.context.linker.names.intern(text))),
            Err(error) => self.faulty(&bytes, error),
        };
        Expression { kind, bytes }
    }

    pub(crate) fn field_name(&mut self, token: &TokenReference) -> Expression {
        let name = self.context.linker.name(text_of(token).as_bytes());
        Expression { kind: Kind::Constant(Value::name(name)), bytes: bytes_of(token) }
    }

    fn constant_text(&self, expression: &Expression) -> Option<String> {
        let name = expression.constant()?.as_name()?;
        Some(String::from_utf8_lossy(self.context.linker.text(name)).into_owned())
    }

    fn unary(&mut self, operator: &UnOp, operand: &ast::Expression) -> Kind {
        if let (UnOp::Minus(_), ast::Expression::Number(token)) = (operator, operand) {
            return self.number(&format!("-{}", text_of(token)), &bytes_of(token));
        }
        let operand = self.expression(operand);
        let (operator, folded) = match operator {
            UnOp::Minus(_) => (Unary::Negate, operand.constant().and_then(negate)),
            UnOp::Not(_) => {
                (Unary::Not, operand.constant().map(|value| Value::boolean(!value.is_truthy())))
            }
            UnOp::Hash(_) => (Unary::Length, None),
            _ => (Unary::BitNot, None),
        };
        folded.map_or_else(|| Kind::Unary(operator, Box::new(operand)), Kind::Constant)
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Expression {
        let mut fields = Vec::new();
        for field in table.fields() {
            let (key, value) = match field {
                Field::ExpressionKey { key, value, .. } => (Some(self.expression(key)), &**value),
                Field::NameKey { key, value, .. } => (Some(self.field_name(key)), &**value),
                Field::NoKey(value) => (None, value),
                _ => continue,
            };
            let mut value = self.expression(value);
            if let (Some(key), Kind::Function(function)) = (&key, &mut value.kind) {
                function.name = self.constant_text(key);
            }
            if let Some(key) = &key {
                self.check_metamethod(key);
                self.note_member(Access::Write, None, key);
            }
            fields.push((key, value));
        }
        Expression { kind: Kind::Table(fields), bytes: bytes_of(table.braces().tokens().0) }
    }

    fn check_metamethod(&mut self, key: &Expression) {
        if let Some(name) = self.constant_text(key).filter(|name| name.starts_with("__")) {
            self.refuse(&name, &key.bytes);
        }
    }

    fn find_local(&mut self, name: &str) -> Option<VariableId> {
        let declarations = self.declarations.get_mut(name)?;
        while declarations.pop_if(|(position, id)| self.scope.get(*position) != Some(id)).is_some()
        {
        }
        let &(position, id) = declarations.last()?;
        self.variables[id.0].is_captured |= position < self.function.first_variable;
        Some(id)
    }

    fn find_global(&self, name: &str) -> Option<usize> {
        self.global_slots.get(name).copied()
    }

    pub(crate) fn read_name(&mut self, token: &TokenReference) -> Expression {
        let (name, bytes) = (text_of(token), bytes_of(token));
        let environment = self.context.environment;
        let kind = if let Some(id) = self.find_local(&name) {
            self.variables[id.0].is_read = true;
            Kind::Local(id)
        } else if let Some(slot) = self.find_global(&name) {
            self.globals[slot].is_read = true;
            Kind::Global(slot as u16)
        } else if let Some((name, value)) = environment.globals().find(|(known, _)| *known == name)
        {
            // The first pass does not know the globals that the file defines further down.
            if !self.is_surveying {
                self.context.usage.api_globals.insert(name);
            }
            Kind::Api(value, name)
        } else if name == "require" {
            self.faulty(&bytes, bad_require())
        } else if self.is_surveying || self.refuse(&name, &bytes) {
            FAULTY
        } else {
            let locals = &self.scope[self.scope.len().saturating_sub(SUGGESTED_LOCALS)..];
            let locals = locals.iter().map(|id| self.variables[id.0].name.as_str());
            let known = self.known.get_or_init(|| {
                let globals = self.globals.iter().map(|global| global.name.as_str());
                Vocabulary::new(globals.chain(environment.globals().map(|it| -> &str { it.0 })))
            });
            let error = Diagnostic::error(format!("nothing defines \"{name}\""))
                .cure("declare it with `local` above, or assign it somewhere in this file")
                .suggest(&name, locals.chain(known.near(&name)));
            self.faulty(&bytes, error)
        };
        let kind = match kind {
            // Constants that could be called or indexed by mistake keep their name for the error.
            Kind::Local(id) => match self.variables[id.0].constant() {
                Some(value) if value.is_number() || value.tag() == tag::API_TABLE => {
                    Kind::Constant(value)
                }
                _ => kind,
            },
            _ => kind,
        };
        Expression { kind, bytes }
    }

    pub(crate) fn name_target(&mut self, token: &TokenReference) -> Expression {
        let (name, bytes) = (text_of(token), bytes_of(token));
        if let Some(id) = self.find_local(&name) {
            self.variables[id.0].is_assigned = true;
            if self.variables[id.0].is_const {
                let error = Diagnostic::error(format!("\"{name}\" is a constant"));
                self.report(&bytes, error.cure("remove `<const>` from its declaration"));
            }
            return Expression { kind: Kind::Local(id), bytes };
        }
        if name == "_ENV" {
            self.refuse(&name, &bytes);
        }
        if self.context.environment.globals().any(|(known, _)| known == name) {
            let warning = Diagnostic::warning(format!(
                "\"{name}\" hides the built-in one in all of this file"
            ));
            self.report(&bytes, warning.cure("choose another name, or declare it with `local`"));
        }
        let slot = self.find_global(&name).unwrap_or_else(|| {
            self.global_slots.insert(name.clone(), self.globals.len());
            self.globals.push(Global {
                name,
                bytes: bytes.clone(),
                is_read: false,
                is_function: false,
            });
            self.globals.len() - 1
        });
        Expression { kind: Kind::Global(slot as u16), bytes }
    }

    pub(crate) fn field_target(&mut self, object: Expression, key: Expression) -> Expression {
        if let Some(table) = object.api_table() {
            let name = self.context.environment.table_name(table);
            let error = Diagnostic::error(format!("the built-in table `{name}` cannot be changed"));
            self.report(&key.bytes, error.cure("keep your own functions and values in a module"));
        }
        self.check_metamethod(&key);
        self.note_member(Access::Write, Some(&object), &key);
        Expression { bytes: key.bytes.clone(), kind: Kind::Index(Box::new(object), Box::new(key)) }
    }

    pub(crate) fn target(&mut self, target: &Var) -> Expression {
        let suffixes: Vec<_> = match target {
            Var::Name(name) => return self.name_target(name),
            Var::Expression(path) => path.suffixes().collect(),
            _ => Vec::new(),
        };
        if let (Var::Expression(path), [rest @ .., Suffix::Index(last)]) =
            (target, suffixes.as_slice())
        {
            let object = self.chain(path.prefix(), rest.iter().copied());
            let key = self.key(last);
            return self.field_target(object, key);
        }
        let bytes = bytes_of(target);
        Expression {
            kind: self.faulty(&bytes, Diagnostic::error("this cannot be assigned to")),
            bytes,
        }
    }

    fn key(&mut self, index: &Index) -> Expression {
        match index {
            Index::Dot { name, .. } => self.field_name(name),
            Index::Brackets { expression, .. } => self.expression(expression),
            other => Expression { kind: self.foreign(&bytes_of(other)), bytes: bytes_of(other) },
        }
    }

    pub(crate) fn index(&mut self, object: Expression, key: Expression) -> Expression {
        let bytes = key.bytes.clone();
        self.note_member(Access::Read, Some(&object), &key);
        let (Some(table), Some(name)) = (object.api_table(), self.constant_text(&key)) else {
            return Expression { kind: Kind::Index(Box::new(object), Box::new(key)), bytes };
        };
        let environment = self.context.environment;
        let table_name = environment.table_name(table);
        let kind = match environment.members(table).find(|(known, _)| *known == name) {
            Some((name, value)) => Kind::Api(value, name),
            None if self.refuse(&format!("{table_name}.{name}"), &bytes) => FAULTY,
            None => {
                let known = || environment.members(table).map(|(known, _)| known);
                let error = Diagnostic::error(format!("`{table_name}` has no member \"{name}\""))
                    .cure(format!("it has {}", known().collect::<Vec<_>>().join(", ")))
                    .suggest(&name, known());
                self.faulty(&bytes, error)
            }
        };
        Expression { kind, bytes }
    }

    /// A name or parenthesis, then any number of indices and calls.
    pub(crate) fn chain<'s>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'s Suffix>,
    ) -> Expression {
        let mut suffixes = suffixes.peekable();
        let mut chain = match (prefix, suffixes.peek()) {
            (Prefix::Name(name), Some(Suffix::Call(Call::AnonymousCall(arguments))))
                if text_of(name) == "require" && self.find_local("require").is_none() =>
            {
                suffixes.next();
                self.require(arguments, bytes_of(name))
            }
            (Prefix::Name(name), _) => self.read_name(name),
            (Prefix::Expression(expression), _) => self.expression(expression),
            (other, _) => {
                Expression { kind: self.foreign(&bytes_of(other)), bytes: bytes_of(other) }
            }
        };
        for suffix in suffixes {
            chain = match suffix {
                Suffix::Index(index) => {
                    let key = self.key(index);
                    self.index(chain, key)
                }
                Suffix::Call(Call::AnonymousCall(arguments)) => self.call(chain, arguments),
                Suffix::Call(Call::MethodCall(call)) => self.method(chain, call),
                other => {
                    Expression { kind: self.foreign(&bytes_of(other)), bytes: bytes_of(other) }
                }
            };
        }
        chain
    }

    fn call(&mut self, mut callee: Expression, arguments: &FunctionArgs) -> Expression {
        let bytes = callee.bytes.clone();
        match callee.api_table() {
            Some(table) if table == Library::Vector as u8 => {
                callee.kind = Kind::Api(super::generate::NEW_VECTOR, "Vector3");
            }
            Some(table) => {
                let name = self.context.environment.table_name(table);
                let error = Diagnostic::error(format!("`{name}` is a table, not a function"));
                self.report(&bytes, error.cure("call one of its functions"));
            }
            None => {}
        }
        let arguments = self.arguments(arguments);
        let native = callee.constant().and_then(Value::as_native);
        if let Some(function) = native.and_then(|native| self.context.environment.function(native))
        {
            self.note_mentions(function.parameters, &arguments);
        }
        Expression { kind: Kind::Call(Box::new(callee), arguments), bytes }
    }

    fn method(&mut self, object: Expression, call: &ast::MethodCall) -> Expression {
        let (text, bytes) = (text_of(call.name()), bytes_of(call.name()));
        if let Some(table) = object.api_table() {
            let table = self.context.environment.table_name(table);
            let error = Diagnostic::error(format!("`{table}` has functions, not methods"));
            self.report(&bytes, error.cure(format!("write {table}.{text}, with a dot")));
        }
        let (name, key) = (self.context.linker.name(text.as_bytes()), self.field_name(call.name()));
        self.note_member(Access::Method, Some(&object), &key);
        let arguments = self.arguments(call.args());
        if let Some([_, parameters @ ..]) =
            self.context.environment.object_method(&text).map(|it| it.parameters)
        {
            self.note_mentions(parameters, &arguments);
        }
        Expression { kind: Kind::Method(Box::new(object), name, arguments), bytes }
    }

    fn note_member(&mut self, access: Access, object: Option<&Expression>, key: &Expression) {
        let Some(name) = self.constant_text(key).filter(|_| !self.is_surveying) else { return };
        let may_be_object = object.is_some_and(|object| match object.kind {
            _ if access == Access::Method => object.api_table().is_none(),
            Kind::Local(id) => ["self", "other"].contains(&self.variables[id.0].name.as_str()),
            _ => false,
        });
        self.context.usage.note(
            access,
            name,
            may_be_object,
            span(&self.context.file.source, &key.bytes),
        );
    }

    fn note_mentions(&mut self, parameters: &[Parameter], arguments: &[Expression]) {
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if let Some(value) = self.constant_text(argument).filter(|_| !self.is_surveying) {
                let text =
                    Spanned { value, span: span(&self.context.file.source, &argument.bytes) };
                let type_name = parameter.type_name.trim_end_matches('?');
                self.context.usage.mentions.push(Mention { type_name, text });
            }
        }
    }

    fn arguments(&mut self, arguments: &FunctionArgs) -> Vec<Expression> {
        match arguments {
            FunctionArgs::Parentheses { arguments, .. } => self.expressions(arguments),
            FunctionArgs::String(token) => vec![self.string(token)],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        }
    }

    fn require(&mut self, arguments: &FunctionArgs, bytes: Bytes) -> Expression {
        let arguments = self.arguments(arguments);
        let kind =
            match (arguments.as_slice(), arguments.first().and_then(|a| self.constant_text(a))) {
                _ if self.is_surveying => FAULTY,
                ([argument], Some(module)) => {
                    match (self.context.find_module)(&module, self.context.file) {
                        Ok(file) => {
                            let Context { files, file: own, .. } = &mut self.context;
                            let (file, module) = (files.id(own), files.id(&file));
                            let (bytes, is_in_function) = (bytes.clone(), self.function.is_inner);
                            files.requires.push(Require { file, bytes, module, is_in_function });
                            Kind::Require(module)
                        }
                        Err(error) => self.faulty(&argument.bytes, error),
                    }
                }
                _ => self.faulty(&bytes, bad_require()),
            };
        Expression { kind, bytes }
    }
}

fn bad_require() -> Diagnostic {
    Diagnostic::error("`require` must be called with a module's name in quotes")
        .cure("modules are found at bake time: write require(\"name\")")
}

fn binary(operator: &BinOp, left: Expression, right: Expression) -> Kind {
    let compare =
        |comparison, left, right| Kind::Compare(comparison, Box::new(left), Box::new(right));
    let operator = match operator {
        BinOp::And(_) => return Kind::And(Box::new(left), Box::new(right)),
        BinOp::Or(_) => return Kind::Or(Box::new(left), Box::new(right)),
        BinOp::TwoEqual(_) => return compare(Comparison::Equal, left, right),
        BinOp::TildeEqual(_) => return compare(Comparison::NotEqual, left, right),
        BinOp::LessThan(_) => return compare(Comparison::Less, left, right),
        BinOp::LessThanEqual(_) => return compare(Comparison::AtMost, left, right),
        BinOp::GreaterThan(_) => return compare(Comparison::Greater, left, right),
        BinOp::GreaterThanEqual(_) => return compare(Comparison::AtLeast, left, right),
        BinOp::TwoDots(_) => {
            let rest = match right.kind {
                Kind::Concat(parts) if parts.len() < 32 => parts,
                _ => vec![right],
            };
            return Kind::Concat([left].into_iter().chain(rest).collect());
        }
        BinOp::Plus(_) => Operator::Add,
        BinOp::Minus(_) => Operator::Subtract,
        BinOp::Star(_) => Operator::Multiply,
        BinOp::Slash(_) => Operator::Divide,
        BinOp::DoubleSlash(_) => Operator::FloorDivide,
        BinOp::Percent(_) => Operator::Modulo,
        BinOp::Caret(_) => Operator::Power,
        BinOp::Ampersand(_) => Operator::BitAnd,
        BinOp::Pipe(_) => Operator::BitOr,
        BinOp::Tilde(_) => Operator::BitXor,
        BinOp::DoubleLessThan(_) => Operator::ShiftLeft,
        _ => Operator::ShiftRight,
    };
    let folded = left.constant().zip(right.constant()).and_then(|(a, b)| operator.apply(a, b));
    folded
        .map_or_else(|| Kind::Arithmetic(operator, Box::new(left), Box::new(right)), Kind::Constant)
}
