//! Encodings and includes.

use std::fs;

use tempfile::TempDir;

use super::{names, printed, read, try_read};
use crate::logic::Problem;
use crate::logic::Status;
use crate::syntax::{InputError, read_file};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Reads the first of the files, with `library` as the include directory.
fn read_first(files: &[(&str, &str)]) -> Result<Problem, InputError> {
    let folder = folder(files);
    read_file(&folder.path().join(files[0].0), &[folder.path().join("library")])
}

#[track_caller]
fn assert_input_error(files: &[(&str, &str)], part: &str) {
    let error = read_first(files).unwrap_err();
    assert_eq!(error.status(), Status::InputError);
    assert!(error.to_string().contains(part), "{error}");
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let clean = "% Gödel's “proof”\nfof(a,axiom,\n  p('é')). /* ∀ */\nfof(b,axiom,q). % end\n";
    let marked = format!("\u{FEFF}{clean}");
    for bytes in [
        clean.into(),
        clean.trim_end().into(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
        [b"% G\xF6del in Latin-1\n", clean.as_bytes()].concat(),
    ] {
        assert_eq!(printed(&read(bytes)), ["p('é')", "q"]);
    }
}

#[test]
fn text_that_cannot_be_decoded_is_refused_with_the_cause() {
    // Both names would decode alike, and the conjecture would follow.
    let latin = try_read(b"fof(a,axiom,'\xE9'). fof(b,conjecture,'\xE8').").unwrap_err();
    assert!(latin.to_string().contains("not UTF-8"), "{latin}");
    let unmarked: Vec<_> = "fof(a,axiom,p).".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(try_read(unmarked).unwrap_err().to_string().contains("byte-order mark"));
}

#[test]
fn an_include_is_sought_beside_its_includer_and_then_in_the_library() {
    let problem = read_first(&[
        ("main.p", "include('sub/it\\'s'). include(far,*). fof(last,axiom,p)."),
        ("sub/it's", "include('near')."),
        ("sub/near", "fof(beside,axiom,p)."),
        ("near", "fof(beside_the_problem,axiom,p)."),
        ("library/near", "fof(shadowed,axiom,p)."),
        ("library/far", "fof(far,axiom,p)."),
    ])
    .unwrap();
    assert_eq!(names(&problem), ["beside", "far", "last"]);
    assert!(problem.formulas[0].wording.file.ends_with("near"));
}

#[test]
fn a_selection_filters_nested_includes_and_leaves_no_trace_of_the_rest() {
    let problem = read_first(&[
        ("main.p", "include('outer',['a',3]). include('inner',[b])."),
        ("outer", "fof(a,axiom,p). fof(goal,conjecture,$less(1,2)). include('inner',[b,3])."),
        ("inner", "fof(a,axiom,unused). fof(b,axiom,p). fof(3,axiom,p)."),
    ])
    .unwrap();
    assert_eq!(names(&problem), ["a", "3", "b"]);
    assert_eq!(problem.signature.symbols().len(), 1);
}

#[test]
fn a_bad_include_is_an_input_error() {
    let axioms = ("axioms", "fof(a,axiom,p). fof(a,axiom,q).");
    assert_input_error(&[("main.p", "include('gone').")], "main.p:1:9: cannot find 'gone'");
    assert_input_error(&[("main.p", "include('axioms',[b])."), axioms], "no formula named `b`");
    assert_input_error(&[("main.p", "include('axioms',[a])."), axioms], "2 formulas named `a`");
    assert_input_error(&[("main.p", "include('main.p').")], "cycle");
    assert_input_error(&[("main.p", "include('s/b')."), ("s/b", "include('../s/./b').")], "cycle");
}

#[test]
fn a_file_may_be_included_twice_without_a_cycle() {
    let files = [("main.p", "include('a'). include('a')."), ("a", "fof(a,axiom,p).")];
    assert_eq!(names(&read_first(&files).unwrap()), ["a", "a"]);
}

#[test]
fn includes_that_double_at_each_level_are_refused() {
    let level = |n: usize| (n.to_string(), format!("include('{0}'). include('{0}').", n + 1));
    let levels: Vec<_> = (0..40).map(level).chain([("40".into(), String::new())]).collect();
    let files: Vec<_> = levels.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_input_error(&files, "limit of 10000 includes");
}

#[test]
fn a_fault_in_an_include_names_that_file() {
    let error =
        read_first(&[("main.p", "include('bad')."), ("bad", "\nfof(a,axiom,p")]).unwrap_err();
    assert_eq!(error.status(), Status::SyntaxError);
    assert!(error.to_string().contains("bad:2:14: "), "{error}");
}

#[test]
fn a_blank_problem_gets_no_verdict() {
    for blank in ["", " \r\n", "\u{FEFF}"] {
        assert_input_error(&[("main.p", blank)], "the problem is empty");
    }
    assert!(read("% No formulas, on purpose.").formulas.is_empty());
    assert!(read_first(&[("main.p", "include('a')."), ("a", "")]).unwrap().formulas.is_empty());
}

#[test]
fn an_unreadable_problem_is_an_input_error() {
    let folder = folder(&[]);
    for path in [folder.path(), &folder.path().join("absent.p")] {
        let error = read_file(path, &[]).unwrap_err();
        assert_eq!(error.status(), Status::InputError);
        assert!(error.to_string().starts_with(path.to_str().unwrap()), "{error}");
    }
}
