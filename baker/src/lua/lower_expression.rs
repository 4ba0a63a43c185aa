//! Resolves the names in expressions, and works out what is constant.

use full_moon::ast::{self, BinOp, Call, Field, FunctionArgs, Index, Prefix, Suffix, UnOp, Var};
use full_moon::tokenizer::TokenReference;
use greybox_bytecode::api::Parameter;
use greybox_bytecode::library::Library;
use greybox_bytecode::number::Operator;
use greybox_bytecode::{Value, tag};

use super::environment::Environment;
use super::lint::{Access, ObjectAccess};
use super::lower::{Lowerer, text_of};
use super::parse::{bytes_of, span};
use super::tree::{Alias, Bytes, Comparison, Expression, Kind, Unary, VariableId};
use super::{Mention, library, literal};
use crate::diagnostic::{Diagnostic, Spanned};

/// Stands in for what had an error.
const FAULTY: Kind = Kind::Varargs;

impl Expression {
    pub(crate) fn constant(&self) -> Option<Value> {
        match self.kind {
            Kind::Constant(value) | Kind::Api(value, _) | Kind::ModuleArguments(value) => {
                Some(value)
            }
            Kind::Absent(_) => Some(Value::NIL),
            _ => None,
        }
    }
}

impl Lowerer<'_> {
    pub(crate) fn expressions<'e>(
        &mut self,
        list: impl IntoIterator<Item = &'e ast::Expression>,
    ) -> Vec<Expression> {
        let mut values: Vec<_> = list.into_iter().map(|it| self.expression(it)).collect();
        let extra = self.spread_module_arguments(values.last_mut());
        values.extend(extra);
        values
    }

    /// A module's `...` is its name and its file. If that is `last`, it becomes the first of them,
    /// and the second is returned.
    fn spread_module_arguments(&mut self, last: Option<&mut Expression>) -> Option<Expression> {
        let Expression { kind, bytes } = last?;
        let Kind::ModuleArguments(name) = *kind else { return None };
        *kind = Kind::Constant(name);
        Some(Expression { kind: self.text(&self.context.file.name), bytes: bytes.clone() })
    }

    pub(crate) fn expression(&mut self, expression: &ast::Expression) -> Expression {
        let (kind, bytes) = match expression {
            ast::Expression::BinaryOperator { lhs, binop, rhs } => {
                let is_logical = matches!(binop, BinOp::And(_) | BinOp::Or(_));
                let is_equality = matches!(binop, BinOp::TwoEqual(_) | BinOp::TildeEqual(_));
                if is_logical || is_equality && matches!(**rhs, ast::Expression::Symbol(_)) {
                    self.note_probe(lhs);
                }
                let is_needed = !is_logical && !is_equality;
                let (left, right) = (self.operand(lhs, is_needed), self.operand(rhs, is_needed));
                (binary(binop, left, right, &mut self.context.linker.names), bytes_of(binop))
            }
            ast::Expression::UnaryOperator { unop, expression } => {
                (self.unary(unop, expression), bytes_of(unop))
            }
            ast::Expression::Parentheses { expression, .. } => {
                let inner = self.expression(expression);
                if let Kind::ModuleArguments(name) = inner.kind {
                    return Expression { kind: Kind::Constant(name), ..inner };
                }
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

    fn operand(&mut self, operand: &ast::Expression, is_needed: bool) -> Expression {
        if let (ast::Expression::Var(Var::Name(name)), true) = (operand, is_needed) {
            self.needed = bytes_of(name);
        }
        self.expression(operand)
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
            _ if !self.function.is_inner && !self.context.is_script => {
                let name = self.context.linker.name(self.context.file.module_name().as_bytes());
                Kind::ModuleArguments(Value::name(name))
            }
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
                Kind::Constant(self.context.linker.names.number(value))
            }
            Err(error) => self.faulty(bytes, error),
        }
    }

    fn string(&mut self, token: &TokenReference) -> Expression {
        let bytes = bytes_of(token);
        let written = self.context.file.source.text.get(bytes.clone()).unwrap_or_default();
        let kind = match literal::string(written) {
            // The library's strings name nothing in the project.
            Ok(text) if self.context.file.is_in_library() => {
                Kind::Constant(Value::name(self.context.linker.name(&text)))
            }
            Ok(text) => {
                self.survey.name_parts.note(&text);
                Kind::Constant(Value::name(self.context.linker.names.intern(text)))
            }
            Err(error) => self.faulty(&bytes, error),
        };
        Expression { kind, bytes }
    }

    pub(crate) fn field_name(&mut self, token: &TokenReference) -> Expression {
        let name = self.context.linker.name(text_of(token).as_bytes());
        Expression { kind: Kind::Constant(Value::name(name)), bytes: bytes_of(token) }
    }

    pub(crate) fn constant_text(&self, expression: &Expression) -> Option<String> {
        let name = expression.constant()?.as_name()?;
        Some(String::from_utf8_lossy(self.context.linker.text(name)).into_owned())
    }

    fn unary(&mut self, operator: &UnOp, operand: &ast::Expression) -> Kind {
        let operand = self.expression(operand);
        let (operator, folded) = match operator {
            UnOp::Minus(_) => {
                let names = &mut self.context.linker.names;
                let number = operand.constant().and_then(|value| names.number_of(value));
                (Unary::Negate, number.map(|number| names.number(number.negated())))
            }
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
                self.note_metamethod(key);
                self.note_member(Access::Write, None, key);
            }
            fields.push((key, value));
        }
        let last = fields.last_mut().filter(|field| field.0.is_none()).map(|field| &mut field.1);
        let extra = self.spread_module_arguments(last);
        fields.extend(extra.map(|value| (None, value)));
        Expression { kind: Kind::Table(fields), bytes: bytes_of(table.braces().tokens().0) }
    }

    fn note_metamethod(&mut self, key: &Expression) {
        match self.constant_text(key).as_deref() {
            Some("__close") => self.context.sharing.note_closing(),
            Some("__gc") => self.context.sharing.note_finalizer(),
            _ => {}
        }
    }

    pub(crate) fn find_local(&mut self, name: &str) -> Option<VariableId> {
        let declarations = self.declarations.get_mut(name)?;
        while declarations.pop_if(|(position, id)| self.scope.get(*position) != Some(id)).is_some()
        {
        }
        let &(position, id) = declarations.last()?;
        self.variables[id.0].is_captured |= position < self.function.first_variable;
        Some(id)
    }

    pub(crate) fn read_name(&mut self, token: &TokenReference) -> Expression {
        let (name, bytes) = (text_of(token), bytes_of(token));
        let Some(id) = self.find_local(&name) else {
            return Expression { kind: self.read_global(&name, &bytes), bytes };
        };
        let variable = &mut self.variables[id.0];
        variable.is_read = true;
        let kind = match (variable.alias.clone(), variable.constant()) {
            _ if variable.is_assigned => Kind::Local(id),
            _ if variable.is_require => self.require_function(),
            (Some(Alias::Shared), _) => self.shared_table(),
            (Some(Alias::Absent(path)), _) => Kind::Absent(path),
            // Constants that could be called or indexed by mistake keep their name for the error.
            (_, Some(value)) if value.is_number() || value.tag() == tag::API_TABLE => {
                Kind::Constant(value)
            }
            _ => Kind::Local(id),
        };
        Expression { kind, bytes }
    }

    pub(crate) fn name_target(&mut self, token: &TokenReference) -> Expression {
        let (name, bytes) = (text_of(token), bytes_of(token));
        if let Some(id) = self.find_local(&name) {
            self.variables[id.0].is_assigned = true;
            if self.variables[id.0].is_const {
                let error = Diagnostic::error(format!("\"{name}\" is a constant"));
                self.report(&bytes, error.cure("remove the attribute from its declaration"));
            }
            return Expression { kind: Kind::Local(id), bytes };
        }
        Expression { kind: self.global_target(name, &bytes), bytes }
    }

    pub(crate) fn field_target(&mut self, object: Expression, key: Expression) -> Expression {
        let (object, name) = (self.used(object), self.constant_text(&key));
        match (&object.kind, object.api_table(), name) {
            (Kind::Shared, _, Some(name)) => {
                return Expression { kind: self.shared_target(&name, &key.bytes), ..key };
            }
            (_, Some(table), name) => self.note_changed_member(table, name, &key.bytes),
            _ => {}
        }
        self.note_metamethod(&key);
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
        let known = match (&object.kind, object.api_table(), self.constant_text(&key)) {
            (Kind::Shared, _, Some(name)) => Some(self.shared_member(&name, &bytes)),
            (Kind::Absent(root), _, Some(name)) if !root.contains('.') => {
                Some(self.absent(format!("{root}.{name}"), &bytes))
            }
            (_, Some(table), Some(name)) => self.member(table, &name, &bytes),
            _ => None,
        };
        let kind = known.unwrap_or_else(|| Kind::Index(Box::new(self.used(object)), Box::new(key)));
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
                if text_of(name) == "require" && self.is_standard_require() =>
            {
                suffixes.next();
                Expression { kind: self.require(arguments, &bytes_of(name)), bytes: bytes_of(name) }
            }
            (Prefix::Name(name), _) => {
                self.needed = bytes_of(name);
                self.read_name(name)
            }
            (Prefix::Expression(expression), _) => self.expression(expression),
            (other, _) => {
                Expression { kind: self.foreign(&bytes_of(other)), bytes: bytes_of(other) }
            }
        };
        while let Some(suffix) = suffixes.next() {
            chain = match suffix {
                Suffix::Index(index) => {
                    let key = self.key(index);
                    if suffixes.peek().is_some() {
                        self.needed = key.bytes.clone();
                    }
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

    fn call(&mut self, callee: Expression, arguments: &FunctionArgs) -> Expression {
        let mut callee = self.used(callee);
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
        if let (Kind::Api(_, "type"), FunctionArgs::Parentheses { arguments, .. }) =
            (&callee.kind, arguments)
        {
            arguments.iter().for_each(|argument| self.note_probe(argument));
        }
        let mark = self.survey.name_parts.mark();
        let arguments = self.arguments(arguments);
        self.survey.name_parts.explain(mark);
        let native = callee.constant().and_then(Value::as_native);
        if let Some(function) = native.and_then(|native| self.context.environment.function(native))
        {
            self.note_mentions(function.parameters, &arguments);
        }
        Expression { kind: Kind::Call(Box::new(callee), arguments), bytes }
    }

    fn method(&mut self, object: Expression, call: &ast::MethodCall) -> Expression {
        let (text, bytes) = (text_of(call.name()), bytes_of(call.name()));
        let object = self.used(object);
        let path = format!("string.{text}");
        if library::module_with(&path).is_some() && self.constant_text(&object).is_some() {
            let function = Expression { kind: self.absent(path, &bytes), bytes: bytes.clone() };
            let arguments = [object].into_iter().chain(self.arguments(call.args())).collect();
            return Expression { kind: Kind::Call(Box::new(function), arguments), bytes };
        }
        if let Some(table) = object.api_table()
            && !self.context.sharing.is_member_set(table, &text)
        {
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
        let Some(name) = self.constant_text(key) else { return };
        if self.is_surveying {
            self.context.sharing.written_fields.extend((access == Access::Write).then_some(name));
            return;
        }
        let may_be_object = object.is_some_and(|object| match object.kind {
            _ if access == Access::Method => object.api_table().is_none(),
            Kind::Local(id) => ["self", "other"].contains(&self.variables[id.0].name.as_str()),
            _ => false,
        });
        if self.context.file.is_in_library() {
            return;
        }
        self.context.usage.note(access, name.clone());
        if may_be_object {
            let span = span(&self.context.file.source, &key.bytes);
            let is_in_script = self.context.is_script;
            self.context.usage.on_objects.push(ObjectAccess { access, name, span, is_in_script });
        }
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

    pub(crate) fn arguments(&mut self, arguments: &FunctionArgs) -> Vec<Expression> {
        let values = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => self.expressions(arguments),
            FunctionArgs::String(token) => vec![self.string(token)],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        };
        let tables = values.iter().filter_map(Expression::api_table);
        self.context.sharing.passed_tables.extend(tables.filter(|&it| Environment::can_change(it)));
        values
    }
}

fn binary(operator: &BinOp, left: Expression, right: Expression, names: &mut super::Names) -> Kind {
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
    let [a, b] = [&left, &right].map(|side| names.number_of(side.constant()?));
    // A constant equals itself, which a NaN must not.
    let folded = (a.zip(b).and_then(|(a, b)| operator.apply(a, b)))
        .filter(|&number| number.compare(number).is_some())
        .map(|number| names.number(number));
    folded
        .map_or_else(|| Kind::Arithmetic(operator, Box::new(left), Box::new(right)), Kind::Constant)
}
