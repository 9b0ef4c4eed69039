//! Keeps the modules' dependencies pointing one way. `docs/architecture.md` shows them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Each module, and all that it may use.
const ARROWS: [(&str, &str); 16] = [
    ("logic", ""),
    ("groups", ""),
    ("sat", ""),
    ("check", "logic"),
    ("syntax", "logic"),
    ("explain", "logic check syntax"),
    ("term", "logic"),
    ("neural", "groups"),
    ("smt", "logic term sat"),
    ("derive", "logic term sat smt"),
    ("translate", "logic"),
    ("preprocess", "logic groups derive neural translate"),
    ("engine", "logic groups term sat smt derive neural translate preprocess"),
    ("portfolio", "logic derive neural translate preprocess engine"),
    ("prover", "logic check syntax explain derive neural translate preprocess engine portfolio"),
    ("cli", "logic syntax neural translate preprocess portfolio prover"),
];

/// The code of a module, without its tests.
fn sources(module: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let is_wanted = |path: &Path| {
        let stem = path.strip_prefix(&root).unwrap().with_extension("");
        stem.starts_with(module) && !stem.iter().any(|part| part == "tests" || part == "random")
    };
    let files = paths.filter(|it| it.extension().is_some_and(|it| it == "rs") && is_wanted(it));
    let without_tests =
        |text: String| text.split("#[cfg(test)]\nmod tests {").next().unwrap().into();
    files.map(|file| without_tests(fs::read_to_string(file).unwrap())).collect()
}

/// The first word of each path that follows `prefix`. It is empty for a list in braces.
fn words_after<'a>(prefix: &'a str, sources: &'a [String]) -> BTreeSet<&'a str> {
    let paths = sources.iter().flat_map(|source| source.split(prefix).skip(1));
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect()
}

#[test]
fn each_module_uses_only_those_below_it() {
    for (module, allowed) in ARROWS {
        let (sources, allowed) = (sources(module), Vec::from_iter(allowed.split_whitespace()));
        assert!(!sources.is_empty(), "{module} has no files");
        for used in words_after("crate::", &sources) {
            assert!(used == module || allowed.contains(&used), "{module} uses `{used}`");
        }
    }
}

#[test]
fn every_module_has_its_arrows() {
    let declared = sources("lib");
    let mut declared = words_after("\nmod ", &declared);
    declared.remove("testing");
    assert_eq!(declared, ARROWS.map(|it| it.0).into());
}
