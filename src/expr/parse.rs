//! From tokens to a syntax tree, by precedence climbing.

use std::fmt::Display;

use super::fold::{Fold, FoldExpr};
use super::operators::{Binary, Comparison, Precedence, Unary};
use super::source::{LARGEST_SOURCE, Source, Span};
use super::syntax::{Expr, Kind, Members};
use super::token::{Token, tokens};
use crate::error::{Error, Result};

const DEEPEST_NESTING: usize = 200;
/// A long sum is a tall tree without any nesting, and every walk of a tree recurses.
const TALLEST_TREE: usize = 1000;

impl Expr {
    /// Reads the whole of `source` as one expression.
    pub(crate) fn parse(source: &Source) -> Result<Self> {
        let mut parser = Parser::new(source)?;
        let expr = parser.expression()?;
        parser.finish()?;
        Ok(expr)
    }
}

/// A cursor over tokens, for the grammars that have expressions inside them.
pub(crate) struct Parser<'a> {
    source: &'a Source,
    tokens: Vec<(Token<'a>, Span)>,
    next: usize,
    nesting: usize,
    /// The height of the tallest tree finished inside the expression being read.
    height: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(source: &'a Source) -> Result<Self> {
        Self::within(source, Span { start: 0, end: source.text().len() })
    }

    /// Reads only `span` of `source`.
    pub(crate) fn within(source: &'a Source, span: Span) -> Result<Self> {
        if source.text().len() > LARGEST_SOURCE {
            let name = source.name();
            return Err(Error::input(format_args!("{name} is over the limit of 1 MB; shorten it")));
        }
        Ok(Self { source, tokens: tokens(source, span)?, next: 0, nesting: 0, height: 0 })
    }

    /// The span of the next token.
    pub(crate) fn here(&self) -> Span {
        self.tokens[self.next].1
    }

    /// From `start` to the last token read.
    pub(crate) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].1)
    }

    /// Whether the token `ahead` of the next one is this sign, keyword or name.
    pub(crate) fn sees(&self, ahead: usize, text: &str) -> bool {
        let token = self.tokens.get(self.next + ahead);
        matches!(token, Some(&(Token::Sign(found) | Token::Name(found), _)) if found == text)
    }

    /// Reads this sign, keyword or name, if it is next.
    pub(crate) fn take(&mut self, text: &str) -> bool {
        let seen = self.sees(0, text);
        self.next += usize::from(seen);
        seen
    }

    /// Reads the number 0, if it is next.
    pub(crate) fn take_zero(&mut self) -> bool {
        let seen = self.tokens[self.next].0 == Token::Number(0);
        self.next += usize::from(seen);
        seen
    }

    pub(crate) fn expect(&mut self, text: &str, hint: &str) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(self.expected(format_args!("`{text}`"), hint)) }
    }

    /// Reads a name, if one is next.
    pub(crate) fn name(&mut self) -> Option<(&'a str, Span)> {
        let (Token::Name(name), span) = self.tokens[self.next] else { return None };
        self.next += 1;
        Some((name, span))
    }

    pub(crate) fn at_end(&self) -> bool {
        self.tokens[self.next].0 == Token::End
    }

    /// Fails unless everything has been read.
    pub(crate) fn finish(&self) -> Result<()> {
        let hint = match self.tokens[self.next].0 {
            Token::End => return Ok(()),
            Token::Sign(")" | "}" | "]") => "this closes nothing",
            Token::Sign("(") => "write a product with `*`",
            Token::Sign(",") => "join conditions with `and`",
            _ => "an operator is missing before this",
        };
        Err(self.expected("an operator or the end", hint))
    }

    /// An error at the next token. A token that is a well-known slip brings its own hint.
    pub(crate) fn expected(&self, wanted: impl Display, hint: &str) -> Error {
        let (token, span) = self.tokens[self.next];
        let hint = match token {
            Token::Sign("=") => "write `==` to compare",
            Token::Name("mod") => "write `%` for the remainder",
            Token::Name("div") => "write `//` to divide and round down",
            Token::Name("AND" | "OR" | "XOR" | "NOT" | "IF" | "If" | "FOR" | "For" | "IN") => {
                "write this word in lower case"
            }
            _ => hint,
        };
        let message = match token {
            Token::End => format!("expected {wanted}, but the text ends"),
            _ => format!("expected {wanted}, but found `{}`", self.source.slice(span)),
        };
        self.source.error(span, message, hint)
    }

    pub(crate) fn expression(&mut self) -> Result<Expr> {
        self.operand(Precedence::If)
    }

    /// An expression that stops before `if`, which may then start a clause.
    pub(crate) fn condition(&mut self) -> Result<Expr> {
        self.operand(Precedence::Or)
    }

    /// Expressions with commas between them, up to the bracket `close`.
    pub(crate) fn list(&mut self, close: &str) -> Result<Vec<Expr>> {
        self.separated(close, Self::expression)
    }

    /// A set: `1..n`, `{1, 4, 6..9}`, or the name of one.
    pub(crate) fn members(&mut self) -> Result<Members> {
        if let Some((_, close)) = [("{", "}"), ("[", "]")].iter().find(|pair| self.take(pair.0)) {
            return self.separated(close, Self::member);
        }
        match self.member()? {
            (Expr { kind: Kind::Name(name), span }, None) => {
                Ok(vec![(Expr { kind: Kind::Set(name), span }, None)])
            }
            (call, None) if matches!(&call.kind, Kind::Call(name, _) if name == "divisors") => {
                Ok(vec![(call, None)])
            }
            (lone, None) => {
                Err(self.source.error(lone.span, "this is not a set", "write 1..n or {1, 4}"))
            }
            range => Ok(vec![range]),
        }
    }

    /// A set, whose braces may be left out.
    pub(crate) fn listed_members(&mut self) -> Result<Members> {
        if self.sees(0, "{") || self.sees(0, "[") {
            return self.members();
        }
        let mut members = vec![self.member()?];
        while self.take(",") {
            members.push(self.member()?);
        }
        Ok(members)
    }

    /// A number, or a range such as `1..n`.
    pub(crate) fn member(&mut self) -> Result<(Expr, Option<Expr>)> {
        let first = self.operand(Precedence::BitOr)?;
        let last = self.take("..").then(|| self.operand(Precedence::BitOr)).transpose()?;
        Ok((first, last))
    }

    /// The first number of a range without an end, such as `a + 1..`.
    pub(crate) fn open_range(&mut self) -> Result<Expr> {
        let first = self.operand(Precedence::BitOr)?;
        self.expect("..", "a range without an end stands alone, as in k=1..")?;
        Ok(first)
    }

    fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") {
                self.expect(close, "close the bracket, or go on after a comma")?;
                break;
            }
        }
        Ok(items)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    fn operand(&mut self, loosest: Precedence) -> Result<Expr> {
        if self.nesting > DEEPEST_NESTING {
            let message = format!("the expression is nested more than {DEEPEST_NESTING} deep");
            return Err(self.source.error(self.here(), message, "simplify it"));
        }
        self.nesting += 1;
        let beside = std::mem::take(&mut self.height);
        let start = self.here();
        let mut expr = self.prefix(loosest)?;
        loop {
            self.grow(1)?;
            let Some(precedence) = self.infix().filter(|&found| found >= loosest) else { break };
            expr = Expr { kind: self.extend(expr, precedence)?, span: self.since(start) };
        }
        self.height = self.height.max(beside);
        self.nesting -= 1;
        Ok(expr)
    }

    fn grow(&mut self, levels: usize) -> Result<()> {
        self.height += levels;
        if self.height > TALLEST_TREE {
            let message = format!("the expression chains more than {TALLEST_TREE} operations");
            return Err(self.source.error(self.here(), message, "group them in parentheses"));
        }
        Ok(())
    }

    fn operator(&self) -> Option<Binary> {
        Binary::OPERATORS.into_iter().find(|operator| self.sees(0, operator.spelling()))
    }

    fn comparison(&self) -> Option<Comparison> {
        Comparison::ALL.into_iter().find(|comparison| self.sees(0, comparison.spelling()))
    }

    fn sees_in(&self) -> bool {
        self.sees(0, "in") || self.sees(0, "not") && self.sees(1, "in")
    }

    /// The precedence of the next token, if it continues an expression.
    fn infix(&self) -> Option<Precedence> {
        match self.tokens[self.next].0 {
            Token::Sign("if") => Some(Precedence::If),
            Token::Sign("or") => Some(Precedence::Or),
            Token::Sign("and") => Some(Precedence::And),
            _ if self.sees_in() || self.comparison().is_some() => Some(Precedence::Compare),
            _ => self.operator().map(Binary::precedence),
        }
    }

    /// Reads the operator that follows `left`, and its other operands.
    fn extend(&mut self, left: Expr, precedence: Precedence) -> Result<Kind> {
        if let Some(operator) = self.operator() {
            self.next += 1;
            let right = self.operand(precedence.of_right_operand())?;
            return Ok(Kind::Binary(operator, left.into(), right.into()));
        }
        match precedence {
            Precedence::Or => self.chain(left, "or", Precedence::And).map(Kind::Or),
            Precedence::And => self.chain(left, "and", Precedence::Not).map(Kind::And),
            Precedence::Compare => self.comparisons(left),
            _ => {
                self.next += 1;
                let condition = self.condition()?;
                self.expect("else", "a choice is written `A if C else B`")?;
                Ok(Expr::conditional(left, condition, self.expression()?).kind)
            }
        }
    }

    fn chain(&mut self, first: Expr, word: &str, loosest: Precedence) -> Result<Vec<Expr>> {
        let mut parts = vec![first];
        while self.take(word) {
            parts.push(self.operand(loosest)?);
        }
        Ok(parts)
    }

    fn comparisons(&mut self, first: Expr) -> Result<Kind> {
        let kind = if self.sees_in() {
            self.membership(first)?
        } else {
            let mut links = Vec::new();
            while let Some(comparison) = self.comparison() {
                self.next += 1;
                links.push((comparison, self.operand(Precedence::BitOr)?));
            }
            Kind::Compare(first.into(), links)
        };
        if self.infix() == Some(Precedence::Compare) {
            let hint = "add parentheses, as in P == (n in {1, 4})";
            return Err(self.source.error(self.here(), "`in` does not chain", hint));
        }
        Ok(kind)
    }

    fn membership(&mut self, value: Expr) -> Result<Kind> {
        let (start, negated) = (value.span, self.take("not"));
        self.next += 1;
        let members = self.members()?;
        self.grow(2)?;
        let span = self.since(start);
        let kind = if let [(first, Some(last))] = &members[..] {
            let links = [value, last.clone()].map(|next| (Comparison::AtMost, next));
            Kind::Compare(first.clone().into(), links.into())
        } else if members.iter().all(|member| member.1.is_none()) {
            Kind::In(value.into(), members.into_iter().map(|member| member.0).collect())
        } else {
            let hint = "write it as in `n in 1..5 or n in {7, 9}`";
            return Err(self.source.error(span, "`in` takes one range or a list of numbers", hint));
        };
        Ok(if negated { Kind::Unary(Unary::Not, Expr { kind, span }.into()) } else { kind })
    }

    fn prefix(&mut self, loosest: Precedence) -> Result<Expr> {
        let (token, start) = self.tokens[self.next];
        self.next += 1;
        let kind = match token {
            Token::Number(value) => Kind::Number(value),
            Token::Name(name) if self.take("(") => self.call(name, start)?,
            Token::Sign("xor") if self.take("(") => self.call("xor", start)?,
            Token::Name("True") => Kind::Number(1),
            Token::Name("False") => Kind::Number(0),
            Token::Name(name) => Kind::Name(name.to_owned()),
            Token::Sign("+") => self.operand(Precedence::Sign)?.kind,
            Token::Sign("-") => match self.operand(Precedence::Sign)? {
                Expr { kind: Kind::Number(value), .. } => Kind::Number(-value),
                operand => Kind::Unary(Unary::Negate, operand.into()),
            },
            Token::Sign("not") if loosest <= Precedence::Not => {
                Kind::Unary(Unary::Not, self.operand(Precedence::Not)?.into())
            }
            Token::Sign("(") => {
                let inner = self.expression()?;
                self.expect(")", "close the parenthesis")?;
                inner.kind
            }
            _ => {
                self.next -= 1;
                let hint = match token {
                    Token::Sign("not") => "put `not` and its operand in parentheses",
                    _ => "a number, a name or `(` goes here",
                };
                return Err(self.expected("a value", hint));
            }
        };
        Ok(Expr { kind, span: self.since(start) })
    }

    /// Whether a `for` comes before the bracket that is open now is closed.
    fn has_loop(&self) -> bool {
        let mut depth = 0;
        for (token, _) in &self.tokens[self.next..] {
            match token {
                Token::Sign("for") if depth == 0 => return true,
                Token::Sign(")" | "}" | "]") if depth == 0 => break,
                Token::Sign(")" | "}" | "]") => depth -= 1,
                Token::Sign("(" | "{" | "[") => depth += 1,
                _ => {}
            }
        }
        false
    }

    /// Reads what follows `sum(` and its like.
    fn fold(&mut self, operation: Fold, start: Span) -> Result<Kind> {
        let hint = format!("write it as in {}(i for i in 1..n if i % 2)", operation.spelling());
        let (body, mut loops) = (self.expression()?, Vec::new());
        while loops.is_empty() || self.sees(0, "for") {
            self.expect("for", &hint)?;
            let (name, _) = self.name().ok_or_else(|| self.expected("a name", &hint))?;
            if !self.take("=") {
                self.expect("in", &hint)?;
            }
            let (members, mut conditions) = (self.members()?, Vec::new());
            while self.take("if") {
                conditions.push(self.condition()?);
            }
            // A loop costs the walks of a tree several calls.
            self.grow(8)?;
            loops.push((name.to_owned(), members, conditions));
        }
        self.expect(")", &hint)?;
        let span = self.since(start);
        if operation.is_extreme() && loops.len() > 1 {
            let message = format!("`{}` takes one loop", operation.spelling());
            return Err(self.source.error(span, message, "nest one call in another"));
        }
        let nest = |body, (name, members, conditions)| {
            let fold = FoldExpr { operation, name, members, conditions, body };
            Expr { kind: Kind::Fold(fold.into()), span }
        };
        Ok(loops.into_iter().rev().fold(body, nest).kind)
    }

    fn call(&mut self, name: &str, start: Span) -> Result<Kind> {
        if let Some(operation) = Fold::ALL.into_iter().find(|fold| fold.spelling() == name)
            && self.has_loop()
        {
            return self.fold(operation, start);
        }
        let mut arguments = self.list(")")?;
        let span = self.since(start);
        let source = self.source;
        let takes = |wanted, example| source.takes(span, name, wanted, example);
        if let Some(function) = Unary::FUNCTIONS.into_iter().find(|f| f.spelling() == name) {
            let [argument] = arguments.try_into().map_err(|_| takes("one number", "n"))?;
            return Ok(Kind::Unary(function, argument.into()));
        }
        // With another number of arguments, these names can only be the user's own.
        let yielding = Unary::YIELDING.into_iter().find(|f| f.spelling() == name);
        if let (Some(function), [argument]) = (yielding, &arguments[..]) {
            return Ok(Kind::Unary(function, argument.clone().into()));
        }
        if let ("nimmul", [left, right]) = (name, &arguments[..]) {
            return Ok(Kind::Binary(Binary::Nimmul, left.clone().into(), right.clone().into()));
        }
        let Some(function) =
            Binary::FUNCTIONS.into_iter().chain([Binary::Xor]).find(|f| f.spelling() == name)
        else {
            return Ok(Kind::Call(name.to_owned(), arguments));
        };
        if let [Expr { kind: Kind::Name(name), span }] = &arguments[..] {
            if function == Binary::Xor {
                return Ok(Kind::Call(function.spelling().to_owned(), arguments));
            }
            arguments = vec![Expr { kind: Kind::Set(name.clone()), span: *span }; 2];
        }
        self.grow(arguments.len())?;
        let enough = arguments.len() > 1;
        let joined =
            arguments.into_iter().reduce(|left, right| Expr::binary(function, left, right));
        let joined = joined.filter(|_| enough).map(|joined| joined.kind);
        joined.ok_or_else(|| takes("two numbers or more", "a, b"))
    }
}
