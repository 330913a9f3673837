use pydm_wasm_core::inspect::Inspection;
use pydm_wasm_core::{Options, Source, Sources, Stage, compile};

struct Program(Source);

impl Sources for Program {
    fn main(&self) -> &Source {
        &self.0
    }

    fn sibling(&self, _: &str) -> Option<Source> {
        None
    }
}

fn program(text: &str) -> Program {
    Program(Source { name: "main.py".into(), bytes: text.into() })
}

const SCALE: &str = "def scale(n: int):\n    parts = [n / 2]\n    return parts[0] * 1.5\n";

#[test]
fn stages_are_those_of_compile_and_lead_back_to_the_source() {
    let (earlier, program) = (program("print({1: 'a'})"), program(SCALE));
    Inspection::new(&earlier, &Options::default()).unwrap();
    let inspection = Inspection::new(&program, &Options::default()).unwrap();
    assert!(inspection.wasm == compile(&program, &Options::default()).unwrap());
    assert_eq!(inspection.parts().iter().map(|part| part.bytes).sum::<usize>(), inspection.wasm.len());
    for (stage, product) in [
        (Stage::Ast, "Mult"),
        (Stage::Parsed, "\"mul\""),
        (Stage::Linked, "mul"),
        (Stage::Optimized, "mul"),
        (Stage::Lowered, "mulf"),
        (Stage::Wat, "f64.mul"),
    ] {
        let listing = inspection.listing(stage).unwrap();
        let mut options = Options::default();
        options.stage = stage;
        assert!(listing.text.as_bytes() == compile(&program, &options).unwrap());
        let mut lines = listing.text.lines().zip(&listing.origins);
        assert!(lines.any(|(line, &origin)| line.contains(product) && origin == Some((0, 3))), "{stage:?}");
    }
}

#[test]
fn variables_have_their_inferred_types() {
    let program = program(SCALE);
    let inspection = Inspection::new(&program, &Options::default()).unwrap();
    let variables = inspection.variables(&program).unwrap();
    for (name, inferred) in [("n", "int"), ("parts", "list[float]")] {
        assert!(variables.iter().any(|it| it.name == name && it.inferred == inferred), "{variables:?}");
    }
}

#[test]
fn passes_have_distinct_names_and_can_be_skipped() {
    let program = program(SCALE);
    let mut options = Options::default();
    options.disabled_passes.push("inline".into());
    let inspection = Inspection::new(&program, &options).unwrap();
    for pass in &inspection.passes {
        assert_eq!(inspection.passes.iter().filter(|other| other.name == pass.name).count(), 1, "{}", pass.name);
        assert_eq!(pass.ops.is_none(), pass.name == "inline");
    }
    let [before, after] = inspection.around_pass("ssa").unwrap();
    assert!(before.iter().any(|function| function.text.contains("load_var")));
    assert!(!after.iter().any(|function| function.text.contains("load_var")));
}
