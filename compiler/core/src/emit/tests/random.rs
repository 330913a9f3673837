//! Emits random graphs, most of them irreducible, and compares the Wasm's behaviour with the IR's.

use cranelift_entity::{EntityRef, SecondaryMap};
use wasmparser::{Operator, Parser, Payload};

use crate::emit::emit;
use crate::ir::verify::verify;
use crate::ir::{Attr, BlockId, Const, Function, Loc, Module, Op, Phase, Predicate, Target, Term, Type, Value, ssa};

const VARIABLES: usize = 4;
/// The blocks after which a run is cut short.
const FUEL: usize = 200;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// Variables become block parameters, which gives swaps, and values that live across blocks.
fn random_function(random: &mut Random) -> Function {
    let mut function = Function { results: vec![Type::I32], ..Function::new("f") };
    let entry = function.add_block();
    let blocks: Vec<BlockId> = (0..2 + random.below(12)).map(|_| function.add_block()).collect();
    let variables = [(); VARIABLES].map(|()| ssa::new_variable(&mut function));
    for variable in variables {
        let param = function.add_param(entry, Type::I32);
        function.blocks[entry].insts.push(ssa::store(variable, param, Loc::UNKNOWN));
    }
    function.blocks[entry].term = Term::Jump(blocks[0].into());
    for &block in &blocks {
        let mut push =
            |op, attr, args: &[Value], results: &[Type]| function.push(block, op, attr, args, results, Loc::UNKNOWN);
        let mut values: Vec<Value> =
            variables.iter().map(|&it| push(Op::LoadVar, Attr::None, &[it], &[Type::I32])[0]).collect();
        let work = random.below(4) * 4;
        for _ in 0..work {
            let args = [(); 3].map(|()| random.pick(&values));
            let predicate = random.pick(&[Predicate::Eq, Predicate::Ne, Predicate::Slt, Predicate::Uge]);
            values.extend(match random.below(10) {
                0 => push(Op::Constant, Attr::Const(Const::Int(random.below(3) as i64)), &[], &[Type::I32]),
                1 => push(Op::CmpI, Attr::Predicate(predicate), &args[..2], &[Type::I32]),
                2 => push(Op::Select, Attr::None, &args, &[Type::I32]),
                3 => push(Op::GlobalGet, Attr::Index(0), &[], &[Type::I32]),
                4 => push(Op::GlobalSet, Attr::Index(0), &args[..1], &[]),
                5 | 6 => push(Op::StoreVar, Attr::None, &[random.pick(&variables), args[0]], &[]),
                _ => push(random.pick(&[Op::AddI, Op::SubI, Op::And]), Attr::None, &args[..2], &[Type::I32]),
            });
        }
        let operand = random.pick(&values[values.len() - VARIABLES..]);
        let shape = random.below(12);
        let mut target = || Target::from(random.pick(&blocks));
        function.blocks[block].term = match shape {
            0 => Term::Return([operand][..].into()),
            1..4 => Term::Jump(target()),
            4..7 => Term::Switch(operand, (3..=shape).skip(usize::from(work == 0)).map(|_| target()).collect()),
            _ => Term::Branch(operand, [target(), target()]),
        };
        function.blocks[block].cold = random.below(5) == 0;
    }
    ssa::promote(&mut function);
    function
}

/// What a run shows: each value stored in the global, then the result.
#[derive(Default)]
struct Trace(Vec<i32>);

impl Trace {
    fn global(&self) -> i32 {
        self.0.last().copied().unwrap_or(0)
    }
}

/// Returns the trace, and whether the function returned within `FUEL` blocks.
fn run_ir(function: &Function, mut args: Vec<i32>) -> (Trace, bool) {
    let (mut values, mut trace) = (SecondaryMap::<Value, i32>::new(), Trace::default());
    let mut block = &function.blocks[BlockId::new(0)];
    for _ in 0..FUEL {
        block.params.iter().zip(&args).for_each(|(&param, &arg)| values[param] = arg);
        for inst in &block.insts {
            let arg = |index: usize| values[inst.args[index]];
            let result = match (inst.op, &inst.attr) {
                (Op::Constant, &Attr::Const(Const::Int(value))) => value as i32,
                (Op::CmpI, Attr::Predicate(Predicate::Eq)) => (arg(0) == arg(1)).into(),
                (Op::CmpI, Attr::Predicate(Predicate::Ne)) => (arg(0) != arg(1)).into(),
                (Op::CmpI, Attr::Predicate(Predicate::Slt)) => (arg(0) < arg(1)).into(),
                (Op::CmpI, _) => (arg(0) as u32 >= arg(1) as u32).into(),
                (Op::Select, _) => arg(if arg(0) != 0 { 1 } else { 2 }),
                (Op::AddI, _) => arg(0).wrapping_add(arg(1)),
                (Op::SubI, _) => arg(0).wrapping_sub(arg(1)),
                (Op::And, _) => arg(0) & arg(1),
                (Op::GlobalGet, _) => trace.global(),
                _ => {
                    trace.0.push(arg(0));
                    continue;
                }
            };
            values[inst.result()] = result;
        }
        let target = match &block.term {
            Term::Branch(condition, targets) => &targets[usize::from(values[*condition] == 0)],
            Term::Switch(index, targets) => &targets[(values[*index] as u32 as usize).min(targets.len() - 1)],
            Term::Jump(target) => target,
            term => {
                trace.0.push(values[term.operands()[0]]);
                return (trace, true);
            }
        };
        args = target.args.iter().map(|&arg| values[arg]).collect();
        block = &function.blocks[target.block];
    }
    (trace, false)
}

fn binary(operator: &Operator, a: i32, b: i32) -> i32 {
    match operator {
        Operator::I32Add => a.wrapping_add(b),
        Operator::I32Sub => a.wrapping_sub(b),
        Operator::I32And => a & b,
        Operator::I32Eq => (a == b).into(),
        Operator::I32Ne => (a != b).into(),
        Operator::I32LtS => (a < b).into(),
        Operator::I32GeS => (a >= b).into(),
        Operator::I32LtU => ((a as u32) < b as u32).into(),
        Operator::I32GeU => (a as u32 >= b as u32).into(),
        other => panic!("unexpected {other:?}"),
    }
}

/// The index after the `end`, or else the `else`, that is `depth` constructs out from `at`.
fn leave(code: &[Operator], at: usize, mut depth: i64, stop_at_else: bool) -> usize {
    let length = code[at..].iter().position(|operator| {
        match operator {
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => depth += 1,
            Operator::End => depth -= 1,
            _ => {}
        }
        depth < 0 || depth == 0 && stop_at_else && *operator == Operator::Else
    });
    at + length.unwrap() + 1
}

/// Where a branch goes from just before `at`.
fn branch(code: &[Operator], at: usize, depth: u32) -> usize {
    let mut left = i64::from(depth);
    let opener = code[..at].iter().rposition(|operator| {
        match operator {
            Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } => left -= 1,
            Operator::End => left += 1,
            _ => {}
        }
        left < 0
    });
    opener
        .filter(|&opener| matches!(code[opener], Operator::Loop { .. }))
        .unwrap_or_else(|| leave(code, at, depth.into(), false))
}

/// Runs the module's last function until its trace has this length, or it returns.
fn run_wasm(bytes: &[u8], mut locals: Vec<i32>, length: usize) -> Trace {
    let bodies = Parser::new(0).parse_all(bytes).filter_map(|payload| match payload {
        Ok(Payload::CodeSectionEntry(body)) => Some(body),
        _ => None,
    });
    let code: Vec<_> = bodies.last().unwrap().get_operators_reader().unwrap().into_iter().map(Result::unwrap).collect();
    locals.resize(200, 0);
    let (mut stack, mut trace, mut at) = (Vec::new(), Trace::default(), 0);
    for _ in 0..FUEL * 200 {
        let Some(operator) = code.get(at).filter(|&it| *it != Operator::Return && trace.0.len() < length) else {
            break;
        };
        at += 1;
        let mut pop = || stack.pop().unwrap();
        let result = match operator {
            Operator::I32Const { value } => *value,
            Operator::LocalGet { local_index } => locals[*local_index as usize],
            Operator::GlobalGet { .. } => trace.global(),
            Operator::I32Eqz => (pop() == 0).into(),
            Operator::Select => {
                let (condition, no, yes) = (pop(), pop(), pop());
                if condition != 0 { yes } else { no }
            }
            Operator::LocalTee { local_index } | Operator::LocalSet { local_index } => {
                locals[*local_index as usize] = pop();
                if matches!(operator, Operator::LocalSet { .. }) {
                    continue;
                }
                locals[*local_index as usize]
            }
            Operator::GlobalSet { .. } => {
                trace.0.push(pop());
                continue;
            }
            _ => match control(&code, at, &mut pop) {
                Some(next) => {
                    at = next;
                    continue;
                }
                None => {
                    let right = pop();
                    binary(operator, pop(), right)
                }
            },
        };
        stack.push(result);
    }
    trace.0.extend(stack.pop().filter(|_| trace.0.len() < length));
    trace
}

/// Where to go on, if the operator before `at` is one of control.
fn control(code: &[Operator], at: usize, pop: &mut impl FnMut() -> i32) -> Option<usize> {
    Some(match &code[at - 1] {
        Operator::If { .. } if pop() == 0 => leave(code, at, 0, true),
        Operator::Else => leave(code, at, 0, false),
        Operator::BrIf { .. } if pop() == 0 => at,
        Operator::Br { relative_depth } | Operator::BrIf { relative_depth } => branch(code, at, *relative_depth),
        Operator::BrTable { targets } => {
            branch(code, at, targets.targets().nth(pop() as u32 as usize).map_or(targets.default(), Result::unwrap))
        }
        Operator::Block { .. } | Operator::Loop { .. } | Operator::If { .. } | Operator::End => at,
        _ => return None,
    })
}

#[test]
fn random_graphs_keep_their_behaviour() {
    for seed in 0..1500 {
        let mut random = Random(seed);
        let mut module = Module::default();
        module.phase = Phase::Lowered;
        let func = module.add(random_function(&mut random));
        module.image.table.push(func);
        verify(&module).unwrap();
        let bytes = emit(&module, true).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        for _ in 0..4 {
            let args: Vec<i32> = (0..VARIABLES).map(|_| random.below(5) as i32 - 1).collect();
            let (expected, returns) = run_ir(&module.funcs[func], args.clone());
            let actual = run_wasm(&bytes, args, expected.0.len() + usize::from(returns));
            assert_eq!(actual.0, expected.0, "seed {seed}");
        }
    }
}
