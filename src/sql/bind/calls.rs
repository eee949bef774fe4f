//! Binds calls of aggregate and window functions.

use sqlparser::ast;

use super::refuse;
use super::scope::{Clause, ExprBinder, display_name};
use crate::data::{DataType, Value};
use crate::expr::{Expr, cast, condition, simplify};
use crate::plan::{AggregateCall, AggregateFunction, Frame, SortOrder, Window, WindowCall, WindowFunction};
use crate::{Error, Result};

pub fn function_name(function: &ast::Function) -> String {
    function
        .name
        .0
        .last()
        .and_then(ast::ObjectNamePart::as_ident)
        .map(|name| name.value.to_lowercase())
        .unwrap_or_default()
}

/// The arguments, with `None` for a `*`.
pub fn arguments(function: &ast::Function) -> Result<Vec<Option<&ast::Expr>>> {
    let ast::FunctionArguments::List(list) = &function.args else { return Ok(Vec::new()) };
    refuse(!list.clauses.is_empty() || !function.within_group.is_empty(), "a clause inside a function's arguments")?;
    let argument = |arg| match arg {
        &ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(ref expr)) => Ok(Some(expr)),
        ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Wildcard) => Ok(None),
        _ => Err(Error::unsupported("named and `table.*` arguments")),
    };
    list.args.iter().map(argument).collect()
}

fn aggregate_named(name: &str) -> Option<AggregateFunction> {
    Some(match name {
        "count" | "count_if" => AggregateFunction::Count,
        "sum" => AggregateFunction::Sum,
        "avg" | "mean" => AggregateFunction::Avg,
        "min" | "bool_and" | "every" => AggregateFunction::Extreme { greatest: false },
        "max" | "bool_or" | "any" | "some" => AggregateFunction::Extreme { greatest: true },
        "min_by" | "max_by" => AggregateFunction::ExtremeBy { greatest: name == "max_by" },
        "first" | "first_value" | "any_value" | "last" | "last_value" => {
            AggregateFunction::Pick { last: name.starts_with("last"), ignore_nulls: false }
        }
        "collect_list" | "array_agg" | "collect_set" => AggregateFunction::Collect { unique: name == "collect_set" },
        "std" | "stddev" | "stddev_samp" | "stddev_pop" | "variance" | "var_samp" | "var_pop" => {
            AggregateFunction::Spread { population: name.ends_with("pop"), root: name.starts_with("std") }
        }
        _ => return None,
    })
}

fn wrong_count(name: &str, given: usize) -> Error {
    Error::new("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", format!("`{name}` does not take {given} arguments."))
}

pub fn constant_integer(expr: &Expr, what: &str) -> Result<i64> {
    match simplify(expr.clone()) {
        Expr::Literal(Value::Int(value), data_type) if data_type.is_integral() && i32::try_from(value).is_ok() => {
            Ok(value)
        }
        _ => Err(Error::new("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", format!("{what} must be a constant int."))),
    }
}

impl ExprBinder<'_, '_> {
    pub(super) fn call(&mut self, function: &ast::Function) -> Result<Option<Expr>> {
        let name = function_name(function);
        match (&function.over, aggregate_named(&name)) {
            (Some(over), aggregate) => self.window(&name, function, over, aggregate).map(Some),
            (None, Some(aggregate)) => self.aggregate(&name, function, aggregate).map(Some),
            (None, None) => match name.as_str() {
                "grouping" | "grouping_id" => self.grouping(&name, function).map(Some),
                "row_number" | "rank" | "dense_rank" | "percent_rank" | "cume_dist" | "ntile" | "lag" | "lead" => {
                    Err(Error::new("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", format!("`{name}` needs an OVER clause.")))
                }
                _ => Ok(None),
            },
        }
    }

    fn args(&mut self, name: &str, function: &ast::Function, clause: Clause) -> Result<Vec<Expr>> {
        let bind = |arg: Option<&ast::Expr>| match arg {
            Some(arg) => self.binder.expr(arg, clause, self.found),
            None if name == "count" => Ok(Expr::int(1)),
            None => Err(Error::unsupported(format!("`{name}(*)`"))),
        };
        arguments(function)?.into_iter().map(bind).collect()
    }

    /// Checks and coerces an aggregate's arguments.
    fn typed(
        &self,
        name: &str,
        written: &ast::Function,
        mut function: AggregateFunction,
        mut args: Vec<Expr>,
    ) -> Result<(AggregateFunction, Vec<Expr>)> {
        if let AggregateFunction::Pick { ignore_nulls, .. } = &mut function {
            let flag = args.pop_if(|last| {
                matches!(last, Expr::Literal(_, DataType::Boolean))
                    && arguments(written).is_ok_and(|all| all.len() == 2)
            });
            *ignore_nulls =
                flag == Some(Expr::boolean(true)) || written.null_treatment == Some(ast::NullTreatment::IgnoreNulls);
        }
        let expected = if let AggregateFunction::ExtremeBy { .. } = function { 2 } else { 1 };
        if args.len() != expected && !(name == "count" && args.len() > 1) {
            return Err(wrong_count(name, args.len()));
        }
        let input = args[0].data_type();
        match function {
            AggregateFunction::Count if name == "count_if" => {
                let otherwise = Box::new(Expr::null(DataType::Int));
                args[0] = Expr::Case { branches: vec![(condition(args[0].clone())?, Expr::int(1))], otherwise };
            }
            AggregateFunction::Extreme { .. } if name != function.name() => args[0] = condition(args[0].clone())?,
            AggregateFunction::Sum | AggregateFunction::Avg if input.is_numeric() => {}
            AggregateFunction::Sum | AggregateFunction::Avg | AggregateFunction::Spread { .. } => {
                if !input.is_numeric() && !matches!(input, DataType::String | DataType::Null) {
                    let message = format!("`{name}` needs a number, but `{}` is a {input}.", display_name(&args[0]));
                    return Err(Error::new("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", message));
                }
                args[0] = cast(args[0].clone(), &DataType::Double, self.binder.ansi);
            }
            _ => {}
        }
        Ok((function, args))
    }

    fn aggregate(&mut self, name: &str, written: &ast::Function, function: AggregateFunction) -> Result<Expr> {
        if !self.clause.allows_aggregates {
            let class = match self.clause.name {
                "WHERE" => "INVALID_WHERE_CONDITION",
                "GROUP BY" => "GROUP_BY_AGGREGATE",
                "an aggregate" => "NESTED_AGGREGATE_FUNCTION",
                _ => "UNSUPPORTED_EXPR_FOR_OPERATOR",
            };
            return Err(Error::new(class, format!("The aggregate `{name}` is not allowed in {}.", self.clause.name)));
        }
        let inside = Clause::plain("an aggregate", self.clause.columns);
        let args = self.args(name, written, inside)?;
        let filter =
            written.filter.as_ref().map(|filter| self.binder.predicate(filter, inside, self.found)).transpose()?;
        let distinct = is_distinct(written);
        let mut label = call_label(name, distinct, &args);
        label.extend(filter.iter().map(|filter| format!(" FILTER (WHERE {})", display_name(filter))));
        let (function, args) = self.typed(name, written, function, args)?;
        let output =
            self.binder.ids.attribute(&label, function.result_type(&args[0].data_type()), function.is_nullable());
        let call =
            AggregateCall { function, args, distinct: distinct && !function.ignores_duplicates(), filter, output };
        let is_same =
            |known: &&AggregateCall| **known == AggregateCall { output: known.output.clone(), ..call.clone() };
        if let Some(known) = self.found.aggregates.iter().find(is_same) {
            return Ok(Expr::Column(crate::expr::Attribute { name: call.output.name, ..known.output.clone() }));
        }
        self.found.aggregates.push(call.clone());
        Ok((&call.output).into())
    }

    fn grouping(&mut self, name: &str, function: &ast::Function) -> Result<Expr> {
        let args = self.args(name, function, Clause::plain("an aggregate", self.clause.columns))?;
        let is_flag = name == "grouping";
        if is_flag && args.len() != 1 {
            return Err(wrong_count(name, args.len()));
        }
        let data_type = if is_flag { DataType::TinyInt } else { DataType::BigInt };
        let output = self.binder.ids.attribute(&call_label(name, false, &args), data_type, false);
        self.found.groupings.push((args.into_iter().next().filter(|_| is_flag), output.clone()));
        Ok((&output).into())
    }

    fn window(
        &mut self,
        name: &str,
        written: &ast::Function,
        over: &ast::WindowType,
        aggregate: Option<AggregateFunction>,
    ) -> Result<Expr> {
        if !self.clause.allows_windows {
            let message = format!("A window function is not allowed in {}.", self.clause.name);
            return Err(Error::new("UNSUPPORTED_EXPR_FOR_OPERATOR", message));
        }
        if is_distinct(written) {
            return Err(Error::new("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "A window function cannot take DISTINCT."));
        }
        refuse(written.filter.is_some(), "FILTER on a window function")?;
        let spec = match over {
            ast::WindowType::WindowSpec(spec) => spec.clone(),
            ast::WindowType::NamedWindow(name) => self.found.named_window(name)?,
        };
        refuse(spec.window_name.is_some(), "a window that extends a named one")?;
        let inside = Clause { name: "a window", allows_windows: false, ..self.clause };
        let args = self.args(name, written, inside)?;
        let partition: Vec<_> =
            spec.partition_by.iter().map(|key| self.binder.expr(key, inside, self.found)).collect::<Result<_>>()?;
        let order = spec
            .order_by
            .iter()
            .map(|key| super::ordering::sort_order(self.binder.expr(&key.expr, inside, self.found)?, &key.options));
        let order: Vec<SortOrder> = order.collect::<Result<_>>()?;
        let label = format!("{} OVER ({spec})", call_label(name, false, &args));
        let (function, args) = match aggregate {
            Some(function) => {
                let (function, args) = self.typed(name, written, function, args)?;
                (WindowFunction::Aggregate(function, self.frame(spec.window_frame.as_ref(), !order.is_empty())?), args)
            }
            None => {
                refuse(
                    written.null_treatment == Some(ast::NullTreatment::IgnoreNulls),
                    &format!("IGNORE NULLS on `{name}`"),
                )?;
                let bound = self.ordered_function(name, args)?;
                if order.is_empty() {
                    return Err(Error::new(
                        "WINDOW_FUNCTION_FRAME_NOT_ORDERED",
                        format!("`{name}` needs an ORDER BY in its window."),
                    ));
                }
                bound
            }
        };
        let (data_type, nullable) = match function {
            WindowFunction::Aggregate(function, _) => {
                (function.result_type(&args[0].data_type()), function.is_nullable())
            }
            WindowFunction::Offset(_) => (args[0].data_type(), true),
            WindowFunction::PercentRank | WindowFunction::CumeDist => (DataType::Double, false),
            _ => (DataType::Int, false),
        };
        let call = WindowCall { function, args, output: self.binder.ids.attribute(&label, data_type, nullable) };
        let column = Expr::from(&call.output);
        match self.found.windows.iter_mut().find(|window| window.partition == partition && window.order == order) {
            Some(window) => window.calls.push(call),
            None => self.found.windows.push(Window { partition, order, calls: vec![call] }),
        }
        Ok(column)
    }

    fn ordered_function(&self, name: &str, args: Vec<Expr>) -> Result<(WindowFunction, Vec<Expr>)> {
        let function = match (name, &args[..]) {
            ("row_number", []) => WindowFunction::RowNumber,
            ("rank", []) => WindowFunction::Rank,
            ("dense_rank", []) => WindowFunction::DenseRank,
            ("percent_rank", []) => WindowFunction::PercentRank,
            ("cume_dist", []) => WindowFunction::CumeDist,
            ("ntile", [buckets]) => match constant_integer(buckets, "The number of buckets")? {
                buckets @ 1.. => WindowFunction::Ntile(buckets),
                _ => {
                    return Err(Error::new(
                        "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
                        "`ntile` needs at least one bucket.",
                    ));
                }
            },
            ("lag" | "lead", [value, rest @ ..]) if rest.len() <= 2 => {
                let rows = rest.first().map_or(Ok(1), |rows| constant_integer(rows, "The offset"))?;
                let default = rest.get(1).cloned().unwrap_or(Expr::null(value.data_type()));
                let args = vec![value.clone(), cast(default, &value.data_type(), self.binder.ansi)];
                return Ok((WindowFunction::Offset(if name == "lag" { -rows } else { rows }), args));
            }
            ("row_number" | "rank" | "dense_rank" | "percent_rank" | "cume_dist" | "ntile" | "lag" | "lead", _) => {
                return Err(wrong_count(name, args.len()));
            }
            _ => return Err(Error::unsupported(format!("`{name}` as a window function"))),
        };
        Ok((function, Vec::new()))
    }

    fn frame(&mut self, frame: Option<&ast::WindowFrame>, ordered: bool) -> Result<Frame> {
        let Some(frame) = frame else { return Ok(Frame { by_rows: !ordered, start: None, end: ordered.then_some(0) }) };
        let by_rows = frame.units == ast::WindowFrameUnits::Rows;
        let mut offset = |bound: &ast::WindowFrameBound| {
            let (rows, sign) = match bound {
                ast::WindowFrameBound::CurrentRow => return Ok(Some(0)),
                ast::WindowFrameBound::Preceding(rows) => (rows, -1),
                ast::WindowFrameBound::Following(rows) => (rows, 1),
            };
            let Some(rows) = rows else { return Ok(None) };
            refuse(!by_rows, "RANGE and GROUPS frames with an offset")?;
            let rows = self.binder.plain_expr(rows, Clause::plain("a window frame", &[]))?;
            constant_integer(&rows, "A frame's bound").map(|rows| Some(sign * rows))
        };
        let (start, end) = (offset(&frame.start_bound)?, frame.end_bound.as_ref().map_or(Ok(Some(0)), offset)?);
        Ok(Frame { by_rows, start, end })
    }
}

fn is_distinct(function: &ast::Function) -> bool {
    matches!(&function.args, ast::FunctionArguments::List(list) if list.duplicate_treatment == Some(ast::DuplicateTreatment::Distinct))
}

fn call_label(name: &str, distinct: bool, args: &[Expr]) -> String {
    let args: Vec<_> = args.iter().map(display_name).collect();
    format!("{name}({}{})", if distinct { "DISTINCT " } else { "" }, args.join(", "))
}
