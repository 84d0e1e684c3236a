//! From a compiled expression to a term, and to where its evaluation stops without a value.

use super::{Arithmetic, Decided, Term, Unproved};
use crate::automata::Formula;
use crate::expr::{Binary, Comparison, Node, Program};

/// Bounds the stack.
const DEEPEST: usize = 128;

/// What the variables and the table lookups of a program stand for.
pub(crate) trait Names {
    fn variable(&self, arithmetic: &mut Arithmetic, index: usize) -> Decided<Term>;

    /// Whether a term may leave a track free, for something that it does not know.
    fn allows_unknowns(&self) -> bool {
        false
    }

    /// The value of a lookup, and where its arguments are no position.
    fn call(&self, _: &mut Arithmetic, _function: usize, _: &[Term]) -> Decided<(Term, Formula)> {
        Err(Unproved::NotDefinable("a lookup in a table".to_owned()))
    }
}

impl Names for Vec<Term> {
    fn variable(&self, _: &mut Arithmetic, index: usize) -> Decided<Term> {
        Ok(self[index].clone())
    }
}

/// What evaluating a program gives. Its value means something only where it did not stop.
pub(crate) struct Evaluation<T> {
    pub(crate) value: T,
    /// Where an operation has no value, as in a division by zero.
    pub(crate) fault: Formula,
    /// Where a lookup asks for no position, before any fault.
    pub(crate) outside: Formula,
}

impl Arithmetic {
    pub(crate) fn evaluate(
        &mut self,
        program: &Program,
        names: &dyn Names,
    ) -> Decided<Evaluation<Term>> {
        Translator::run(self, names, |translator| translator.term(&program.root))
    }

    /// As [`Self::evaluate`], for a program of which only the truth matters.
    pub(crate) fn test(
        &mut self,
        program: &Program,
        names: &dyn Names,
    ) -> Decided<Evaluation<Formula>> {
        Translator::run(self, names, |translator| translator.truth(&program.root))
    }
}

/// Visits the nodes in the order in which the evaluator does.
pub(super) struct Translator<'a> {
    pub(super) arithmetic: &'a mut Arithmetic,
    pub(super) names: &'a dyn Names,
    /// Where the branches taken so far lead to the current node.
    reached: Formula,
    fault: Formula,
    outside: Formula,
    depth: usize,
    /// The variable of each fold around the current node, with its value.
    pub(super) bound: Vec<(usize, Term)>,
}

impl<'a> Translator<'a> {
    fn run<T>(
        arithmetic: &'a mut Arithmetic,
        names: &'a dyn Names,
        visit: impl FnOnce(&mut Self) -> Decided<T>,
    ) -> Decided<Evaluation<T>> {
        let [reached, fault, outside] = [true, false, false].map(Formula::constant);
        let mut translator =
            Self { arithmetic, names, reached, fault, outside, depth: 0, bound: Vec::new() };
        let value = visit(&mut translator)?;
        Ok(Evaluation { value, fault: translator.fault, outside: translator.outside })
    }

    pub(super) fn fault_where(&mut self, condition: Formula) -> Decided<()> {
        let new = Formula::all([self.reached.clone(), !&self.outside, condition]);
        self.fault = self.arithmetic.closed(self.fault.or(&new))?;
        Ok(())
    }

    pub(super) fn outside_where(&mut self, condition: Formula) -> Decided<()> {
        let new = Formula::all([self.reached.clone(), !&self.fault, condition]);
        self.outside = self.arithmetic.closed(self.outside.or(&new))?;
        Ok(())
    }

    /// Tests `node` as if it were a whole program, and notes nothing.
    pub(super) fn apart(&mut self, node: &Node) -> Decided<Evaluation<Formula>> {
        let (bound, depth) = (self.bound.clone(), self.depth);
        Translator::run(self.arithmetic, self.names, |inner| {
            (inner.bound, inner.depth) = (bound, depth);
            inner.truth(node)
        })
    }

    /// Visits a node that is evaluated only where `condition` holds. Gives `None` for nowhere.
    pub(super) fn guarded<T>(
        &mut self,
        condition: &Formula,
        visit: impl FnOnce(&mut Self) -> Decided<T>,
    ) -> Decided<Option<T>> {
        if condition.truth() == Some(false) {
            return Ok(None);
        }
        let within = self.arithmetic.closed(self.reached.and(condition))?;
        let outer = std::mem::replace(&mut self.reached, within);
        let result = visit(self)?;
        self.reached = outer;
        Ok(Some(result))
    }

    pub(super) fn nested<T>(&mut self, visit: impl FnOnce(&mut Self) -> Decided<T>) -> Decided<T> {
        self.arithmetic.spend(1)?;
        self.depth += 1;
        let result = if self.depth > DEEPEST { Err(Unproved::TooComplex) } else { visit(self) };
        self.depth -= 1;
        result
    }

    pub(super) fn truth(&mut self, node: &Node) -> Decided<Formula> {
        let sign = self.signed_like(node)?;
        Ok(!self.arithmetic.is_zero(&sign)?)
    }

    /// A term with the sign of `node`. A product has one even where it has no term itself.
    fn signed_like(&mut self, node: &Node) -> Decided<Term> {
        let Node::Binary(Binary::Multiply, factors, _) = node else { return self.term(node) };
        let mut sign = |factor| {
            let term = self.nested(|this| this.signed_like(factor))?;
            let is_positive = Term::truth(&!self.arithmetic.is_zero(&term)?);
            Ok::<_, Unproved>(Term::choice(
                &self.arithmetic.is_negative(&term)?,
                &Term::constant(-1),
                &is_positive,
            ))
        };
        let (a, b) = (sign(&factors[0])?, sign(&factors[1])?);
        self.arithmetic.times(&a, &b)
    }

    pub(super) fn term(&mut self, node: &Node) -> Decided<Term> {
        self.nested(|this| match node {
            Node::Constant(number) => Ok(Term::constant((*number).into())),
            Node::Variable(index) => match this.bound.iter().rfind(|bound| bound.0 == *index) {
                Some((_, value)) => Ok(value.clone()),
                None => this.names.variable(this.arithmetic, *index),
            },
            Node::Unary(operator, operand, _) => this.unary(*operator, operand),
            Node::Binary(operator, operands, _) => this.binary(*operator, operands),
            Node::Compare(first, links) => this.chain(first, links),
            Node::In(sought, constants, others) => this.membership(sought, constants, others),
            Node::Until(ending, parts) => this.until(*ending, parts),
            Node::If(parts) => this.conditional(parts),
            Node::Lookup(function, arguments) => this.lookup(*function, arguments),
            Node::Fold(fold) => this.fold(fold),
        })
    }

    fn chain(&mut self, first: &Node, links: &[(Comparison, Node)]) -> Decided<Term> {
        let is_sign_test =
            matches!((first, links), (_, [(_, Node::Constant(0))]) | (Node::Constant(0), [_]));
        let operand = if is_sign_test { Self::signed_like } else { Self::term };
        let (mut left, mut holds) = (operand(self, first)?, Formula::constant(true));
        for (comparison, next) in links {
            let Some(right) = self.guarded(&holds, |this| operand(this, next))? else { break };
            holds = holds.and(&self.arithmetic.compare(&left, *comparison, &right)?);
            left = right;
        }
        Ok(Term::truth(&holds))
    }

    fn membership(&mut self, sought: &Node, constants: &[i64], others: &[Node]) -> Decided<Term> {
        let (dividend, modulus) = match sought {
            Node::Binary(Binary::Modulo, parts, _) => match parts[1] {
                Node::Constant(modulus @ 1..) => (&parts[0], Some(modulus)),
                _ => (sought, None),
            },
            _ => (sought, None),
        };
        if others.is_empty()
            && let Some(sum) = self.plain_sum(dividend)
            && let Some(is_member) = self.arithmetic.sum_among(&sum, modulus, constants)?
        {
            return Ok(Term::truth(&is_member));
        }
        let sought = self.term(sought)?;
        let mut ways = Vec::new();
        for &member in constants {
            ways.push(self.arithmetic.equal(&sought, &Term::constant(member.into()))?);
        }
        for other in others {
            let member = self.term(other)?;
            ways.push(self.arithmetic.equal(&sought, &member)?);
        }
        Ok(Term::truth(&Formula::any(ways)))
    }

    /// The term of a `node` that only adds up multiples of variables, and so has no fault.
    fn plain_sum(&mut self, node: &Node) -> Option<Term> {
        fn is_plain(node: &Node) -> bool {
            match node {
                Node::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, parts, _) => {
                    parts.iter().all(is_plain)
                }
                _ => matches!(node, Node::Constant(_) | Node::Variable(_)),
            }
        }
        is_plain(node).then(|| self.term(node).ok())?
    }

    fn until(&mut self, ending: bool, parts: &[Node]) -> Decided<Term> {
        let mut passed = Vec::new();
        for part in parts {
            self.arithmetic.spend(passed.len() / 64)?;
            let goes_on = Formula::all(passed.iter().cloned());
            let Some(truth) = self.guarded(&goes_on, |this| this.truth(part))? else { break };
            passed.push(if ending { !truth } else { truth });
        }
        let truth =
            if ending { Formula::any(passed.iter().map(|it| !it)) } else { Formula::all(passed) };
        Ok(Term::truth(&truth))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Node; 3]) -> Decided<Term> {
        let condition = self.truth(condition)?;
        let then = self.guarded(&condition, |this| this.term(then))?;
        let otherwise = self.guarded(&!&condition, |this| this.term(otherwise))?;
        let [then, otherwise] = [then, otherwise].map(|it| it.unwrap_or_else(|| Term::constant(0)));
        Ok(Term::choice(&condition, &then, &otherwise))
    }

    fn lookup(&mut self, function: usize, arguments: &[Node]) -> Decided<Term> {
        let arguments = arguments.iter().map(|it| self.term(it)).collect::<Decided<Vec<_>>>()?;
        let (value, is_outside) = self.names.call(self.arithmetic, function, &arguments)?;
        self.outside_where(is_outside)?;
        Ok(value)
    }
}
