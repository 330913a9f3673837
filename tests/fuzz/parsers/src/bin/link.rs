//! What a share link holds, once the browser has unpacked it.

#![no_main]

#[expect(dead_code)]
#[path = "../../../../../playground/app/src/project.rs"]
mod project;

use project::{Project, quote, split};

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Some(mut project) = Project::read(json) else { return };
    let words = split(&project.input.arguments);
    assert_eq!(split(&words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")), words);
    project.program.command("run", &words);
    project.program.add(project.program.files[project.view.file].clone());
    let saved = project.json();
    assert_eq!(Project::read(&saved).map(|again| again.json()), Some(saved));
});
