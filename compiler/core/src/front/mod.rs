pub fn declared_primitives() -> Vec<crate::ir::primitives::Primitive> {
    Vec::new()
}
