//! What a function is: one table entry that says how it binds, runs and prints.

use std::fmt;

use super::args::Args;
use super::coerce::Param;
use super::{CastMode, Expr, Style};
use crate::Result;
use crate::data::{DataType, Vector};

/// A scalar function or arithmetic operator, as a query called it.
#[derive(Clone, Copy)]
pub struct Function {
    pub(super) definition: &'static Definition,
    pub(super) name: &'static str,
    /// What a failure does: it raises an error, or it wraps or gives NULL, or it always gives NULL.
    pub(super) mode: CastMode,
}

pub(super) type Kernel = fn(&Args) -> Result<Vector>;
pub(super) type Rewrite = fn(Function, Vec<Expr>) -> Result<Expr>;
/// Checks and coerces the arguments beyond what [`Param`] can say, and gives the result's type.
pub(super) type Typing = fn(Function, &mut [Expr]) -> Result<DataType>;
pub(super) type Printer = fn(&str, &[String], Style) -> String;

pub(super) struct Definition {
    pub names: &'static [&'static str],
    /// The last one repeats if there are more arguments.
    pub params: &'static [Param],
    pub least_args: usize,
    pub most_args: usize,
    /// Values for the last parameters, which Spark fills in and prints.
    pub defaults: &'static [Constant],
    /// [`Param::Any`] stands for the first argument's type.
    pub result: Param,
    pub typing: Option<Typing>,
    pub body: Body,
    pub nulls: Nulls,
    /// Whether Spark's optimizer knows that a NULL argument gives NULL.
    pub null_intolerant: bool,
    pub fails: Fails,
    pub printer: Option<Printer>,
}

#[derive(Clone, Copy)]
pub(super) enum Constant {
    Int(i32),
    Text(&'static str),
    True,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    Kernel(Kernel),
    /// Shorthand for another expression. It stays in the tree until [`simplify`](super::simplify), to name its column.
    Shorthand {
        rewrite: Rewrite,
        repeats_first: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Nulls {
    /// NULL exactly when an argument is.
    Propagated,
    /// NULL when an argument is, and for some other inputs.
    Produced,
    /// NULL when an argument is, and in place of an error.
    OnFailure,
    /// The kernel sees NULL arguments; the function says whether the result can be NULL.
    Handled(fn(&[Expr], CastMode) -> bool),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fails {
    Never,
    /// Under ANSI, unless the result is floating.
    OnOverflow,
    UnderAnsi,
    Always,
}

pub(super) const fn define(
    names: &'static [&'static str],
    params: &'static [Param],
    result: Param,
    kernel: Kernel,
) -> Definition {
    Definition::new(names, params, result, Body::Kernel(kernel))
}

pub(super) const fn shorthand(
    names: &'static [&'static str],
    params: &'static [Param],
    rewrite: Rewrite,
) -> Definition {
    Definition::new(names, params, Param::Any, Body::Shorthand { rewrite, repeats_first: false })
}

impl Definition {
    const fn new(names: &'static [&'static str], params: &'static [Param], result: Param, body: Body) -> Self {
        Self {
            names,
            params,
            least_args: params.len(),
            most_args: params.len(),
            defaults: &[],
            result,
            typing: None,
            body,
            nulls: Nulls::Propagated,
            null_intolerant: true,
            fails: Fails::Never,
            printer: None,
        }
    }

    pub const fn optional(self, count: usize) -> Self {
        Self { least_args: self.params.len() - count, ..self }
    }

    pub const fn defaults(self, defaults: &'static [Constant]) -> Self {
        Self { defaults, ..self.optional(defaults.len()) }
    }

    pub const fn at_least(self, least_args: usize) -> Self {
        Self { least_args, most_args: usize::MAX, ..self }
    }

    pub const fn typed(self, typing: Typing) -> Self {
        Self { typing: Some(typing), ..self }
    }

    pub const fn nulls(self, nulls: Nulls) -> Self {
        Self { nulls, null_intolerant: self.null_intolerant && !matches!(nulls, Nulls::Handled(_)), ..self }
    }

    pub const fn nullable(self) -> Self {
        self.nulls(Nulls::Produced)
    }

    pub const fn null_tolerant(self) -> Self {
        Self { null_intolerant: false, ..self }
    }

    pub const fn fails(self, fails: Fails) -> Self {
        Self { fails, ..self }
    }

    pub const fn printed(self, printer: Printer) -> Self {
        Self { printer: Some(printer), ..self }
    }

    pub const fn repeating_first(mut self) -> Self {
        if let Body::Shorthand { repeats_first, .. } = &mut self.body {
            *repeats_first = true;
        }
        self
    }
}

impl Function {
    /// In lower case, as it was called; an operator's is its symbol.
    pub fn name(&self) -> &str {
        self.name
    }

    pub(super) fn is(&self, first_name: &str) -> bool {
        self.definition.names[0] == first_name
    }

    pub(super) fn ansi(&self) -> bool {
        self.mode == CastMode::Ansi
    }

    /// Whether a NULL argument gives NULL without running the kernel.
    pub(super) fn is_strict(&self) -> bool {
        !matches!(self.definition.nulls, Nulls::Handled(_))
    }

    pub(super) fn repeats_first(&self) -> bool {
        matches!(self.definition.body, Body::Shorthand { repeats_first: true, .. })
    }

    /// What a shorthand stands for. Binding has shown that the rewrite accepts these types.
    pub(super) fn expanded(&self, args: &[Expr]) -> Option<Expr> {
        let Body::Shorthand { rewrite, .. } = self.definition.body else { return None };
        rewrite(*self, args.to_vec()).ok()
    }
}

/// Two names of one function are equal, so that `substr` in SELECT finds `substring` in GROUP BY.
impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.is(other.definition.names[0]) && self.mode == other.mode
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{:?}", self.name, self.mode)
    }
}
