//! What the user sees of a faulty card or driver, played by `kernels/host/driver.cpp`.

use std::io::{BufRead, BufReader, Read};
use std::process::Command;

use crate::support::{Folder, Run, send};

/// Goes on in little memory, since on a busy machine the card is slow to start.
const SEARCH: &str = "endless.p --strategy lazy,limited=on --cores 1 -t 300 -m 256";

fn lazycop(folder: &Folder, arguments: &str) -> Command {
    let mut command = folder.lazycop(arguments);
    command.env("LD_LIBRARY_PATH", folder.path(""));
    command
}

/// Searches until standard error has a line. Gives all that was said there.
fn first_words(command: &mut Command) -> String {
    let mut child = command.spawn().unwrap();
    let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    stderr.read_line(&mut said).unwrap();
    send("INT", &child);
    stderr.read_to_string(&mut said).unwrap();
    let run = Run::finish(child);
    assert_eq!(run.status(), "User", "{said}");
    said
}

#[test]
#[ignore = "needs g++"]
fn a_faulty_gpu_gets_one_warning_and_the_search_goes_on() {
    for (flags, cause, demanded) in [
        ("-DSKEW=1", "disagrees with the CPU", "OSError"),
        ("-DGOOD_DOWNLOADS=0", "(code 999)", "OSError"),
        ("-DGOOD_DOWNLOADS=2", "(code 999)", "Theorem"),
        ("-DINIT_ERROR=46", "CUDA_ERROR_DEVICE_UNAVAILABLE (code 46)", "OSError"),
        ("-DINIT_ERROR=34", "a toolkit's stub", "OSError"),
    ] {
        let folder = Folder::new();
        folder.build_mock_driver(flags);
        let demand = Run::of(&mut lazycop(&folder, "theorem.p --guidance cuda"));
        assert_eq!(demand.status(), demanded, "{flags}");
        let said = first_words(&mut lazycop(&folder, SEARCH));
        assert!(said.starts_with("lazycop: warning: going on with the CPU"), "{flags}: {said}");
        assert!(said.contains(cause) && said.lines().count() == 1, "{flags}: {said}");
    }
}

#[test]
#[ignore = "needs g++"]
fn a_driver_without_a_card_is_only_logged() {
    let folder = Folder::new();
    folder.build_mock_driver("-DINIT_ERROR=100");
    let said = first_words(lazycop(&folder, SEARCH).env("RUST_LOG", "lazycop::neural=info"));
    assert!(said.starts_with("[INFO ") && said.ends_with("(code 100)\n"), "{said}");
}
