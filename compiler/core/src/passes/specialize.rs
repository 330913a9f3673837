//! Evaluates definitions, then infers types and clones functions, trying again with less until both succeed.

use super::definitions::{self, Assumption, Evaluated};
use super::prune;
use crate::Options;
use crate::infer::{self, Failure, Precision};
use crate::ir::classes::Known;
use crate::ir::{Function, Level, Module};

/// Tries at evaluating definitions under assumptions, before doing without.
const MAX_ATTEMPTS: usize = 2;
/// The runner of `unittest` cases, whose reflection always exhausts the budget of full precision.
const REFLECTIVE_MODULE: &str = "module._testing.cases";

/// Inference has no types for PyDM's fixed-width numbers.
fn has_machine_values(function: &Function) -> bool {
    let mut values = function.blocks.values().flat_map(|block| block.definitions());
    function.insts().any(|inst| inst.op.info().level == Level::Machine)
        || values.any(|value| !function.values[value].is_python())
}

/// False if inference gave up.
pub fn run(module: &mut Module, known: Known, options: &Options) -> bool {
    if module.funcs.values().any(has_machine_values) {
        return true;
    }
    let is_bounded = options.bounds_inference || module.heap.labels.contains_key(REFLECTIVE_MODULE);
    let mut precision = if is_bounded { Precision::Bounded } else { Precision::Full };
    let (mut refuted, mut attempts, mut is_doubtful) = (Vec::new(), 0, false);
    loop {
        let mut candidate = module.clone();
        let evaluated = definitions::run(&mut candidate, known, (attempts < MAX_ATTEMPTS).then_some(&refuted));
        // Unknown values refute nearly any assumption, so the whole program is not asked first.
        let unproved = match is_doubtful || precision == Precision::Bounded {
            true => broken_early(&candidate, known, &evaluated),
            false => Ok(&evaluated.assumed[..]),
        };
        let outcome = unproved.and_then(|assumed| infer::run(&mut candidate, known, precision, assumed));
        match outcome {
            Ok(()) => {
                *module = candidate;
                prune::run(module);
                return true;
            }
            Err(Failure::Refuted(_)) if !is_doubtful && precision == Precision::Full => is_doubtful = true,
            Err(Failure::Refuted(failed)) => {
                refuted.extend(failed);
                attempts += 1;
            }
            Err(Failure::TooMuchWork) if precision == Precision::Full => precision = Precision::Bounded,
            Err(Failure::TooMuchWork) => return false,
        }
    }
}

/// Only the statements that run before a definition can change what it read, so this checks those alone.
/// It gives the assumptions that are still to be checked.
fn broken_early<'a>(module: &Module, known: Known, evaluated: &'a Evaluated) -> Result<&'a [Assumption], Failure> {
    if evaluated.assumed.is_empty() {
        return Ok(&[]);
    }
    match infer::check(&mut evaluated.opening(module), known, &evaluated.assumed) {
        Ok(()) => Ok(&[]),
        Err(Failure::TooMuchWork) => Ok(&evaluated.assumed),
        Err(refuted) => Err(refuted),
    }
}
