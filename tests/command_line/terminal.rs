//! Help, the man page, completions, and what only a terminal shows.

use crate::support::{Folder, Run};

const COMMANDS: [&str; 7] =
    ["check", "clausify", "advise", "strategies", "batch", "integrate", "generate"];

/// Every option that some `--help` lists.
fn options(folder: &Folder) -> Vec<String> {
    let help = COMMANDS.map(|it| folder.run(&format!("{it} --help")).stdout).concat();
    let options = help.split_whitespace().filter_map(|word| word.strip_prefix("--"));
    options.map(String::from).collect()
}

#[test]
fn help_fits_a_screen_and_its_examples_are_valid() {
    let folder = Folder::new();
    let help = folder.run("--help").stdout;
    assert!(help.lines().count() <= 23 && help.lines().all(|line| line.len() <= 80), "{help}");
    assert!(COMMANDS.iter().all(|it| help.contains(it)), "{help}");
    let all = folder.run("--help-all").stdout;
    assert!(
        options(&folder)
            .iter()
            .all(|it| all.contains(it) || "jobs shard results top slot higher-order".contains(it))
    );
    let flags =
        help.lines().skip_while(|it| !it.starts_with("Commands")).flat_map(str::split_whitespace);
    assert!(flags.filter(|it| it.starts_with("--")).all(|it| all.contains(it)), "{all}");

    folder.write("problem.p", folder.read("theorem.p"));
    folder.write("problems/one.p", folder.read("theorem.p"));
    folder.write("why3", "#!/bin/sh\necho /usr/share/why3\n");
    let examples =
        help.strip_prefix("Examples:\n").unwrap().lines().take_while(|it| !it.is_empty());
    let examples = String::from_iter(examples.map(|it| format!("\n{}", &it[..46])));
    let script = r#"set -e; chmod +x why3; HOME=$PWD PATH=$PWD:$(dirname "$LAZYCOP"):$PATH"#;
    let run = Run::of(&mut folder.shell(&format!("{script}{examples}")));
    assert!(run.code == Some(0) && folder.path("lazycop-why3/lazycop.conf").exists(), "{run:?}");
}

#[test]
fn the_man_page_and_the_completions_have_every_command_and_option() {
    let folder = Folder::new();
    let options = options(&folder);
    assert!(options.len() > 20);
    for document in ["man", "bash", "zsh", "fish"] {
        let text = folder.run(&format!("generate {document}")).stdout.replace(r"\-", "-");
        for word in options.iter().map(String::as_str).chain(COMMANDS) {
            assert!(text.contains(word), "{document} lacks {word}");
        }
    }
}

#[test]
#[ignore = "needs groff, bash, zsh and fish"]
fn the_real_readers_accept_them() {
    let folder = Folder::new();
    for (script, expected) in [
        ("$LAZYCOP generate man | groff -man -Tascii -P-cbou -ww", "LAZYCOP BATCH"),
        (
            "$LAZYCOP generate bash >it; bash -c '. ./it; COMP_WORDS=(lazycop --schedule r) \
             COMP_CWORD=2; _lazycop lazycop r --schedule; echo $COMPREPLY'",
            "round-robin",
        ),
        (
            "$LAZYCOP generate zsh >it; zsh -fc 'autoload compinit; compinit -uD; . ./it; \
             echo $_comps[lazycop]'",
            "_lazycop",
        ),
        (
            "$LAZYCOP generate fish >it; fish -c 'source it; complete -C\"lazycop --sch\"'",
            "--sched",
        ),
    ] {
        let run = Run::of(folder.shell(script).env("HOME", folder.path("")));
        assert!(run.stdout.contains(expected) && run.stderr.is_empty(), "{run:?}");
    }
}

#[test]
fn piped_output_is_plain() {
    let folder = Folder::new();
    for arguments in ["--help", "--bad", "endless.p -t 1", "batch theorem.p"] {
        let run =
            Run::of(folder.lazycop(arguments).env("TERM", "xterm").env("CLICOLOR_FORCE", "1"));
        assert!(!(run.stdout + &run.stderr).contains(['\x1b', '\r']), "{arguments}");
    }
}

#[test]
#[ignore = "needs util-linux's script"]
fn a_terminal_gets_progress_and_colour_but_a_plain_verdict() {
    let folder = Folder::new();
    let screen = |command: &str| {
        let mut script = folder.shell(r#"script -qc "$COMMAND" /dev/null </dev/null"#);
        Run::of(script.env("COMMAND", command).env("TERM", "xterm").env_remove("NO_COLOR")).stdout
    };
    let verdict = "% SZS status Timeout for endless\r\n";
    let long = screen("$LAZYCOP endless.p -t 2");
    assert!(
        long.contains(" of 2 s, ") && long.ends_with(&format!("\r\x1b[K{verdict}")),
        "{long:?}"
    );
    assert!(!long.rsplit_once(" of 2 s, ").unwrap().1.starts_with("0 steps"), "{long:?}");
    assert_eq!(screen("$LAZYCOP endless.p -t 0.1"), verdict);
    assert_eq!(screen("TERM=dumb $LAZYCOP endless.p -t 1"), verdict);
    assert_eq!(
        screen("set -m; $LAZYCOP endless.p -t 1 & wait; set +m").matches("steps").count(),
        0
    );
    assert_eq!(screen("$LAZYCOP endless.p -t 1 | cat"), verdict);
    let narrow = screen("stty cols 9; $LAZYCOP endless.p -t 1 >/dev/null");
    assert!(narrow.contains(" of 1\r") && !narrow.contains("steps"), "{narrow:?}");
    assert!(screen("$LAZYCOP --help").contains('\x1b'));
    assert!(!screen("NO_COLOR=1 $LAZYCOP --help").contains('\x1b'));
}

#[test]
#[ignore = "needs util-linux's script"]
fn a_stalled_terminal_does_not_hold_up_the_status() {
    // Control-S stops the output, and control-Q lets it go on.
    let script = r#"{ printf '\023'; for i in $(seq 600); do [ -s out ] || sleep 0.1; done
                      cp out seen; printf '\021'; } |
                    TERM=xterm script -qc '$LAZYCOP endless.p -t 1 >out' /dev/null"#;
    let folder = Folder::new();
    Run::of(&mut folder.shell(script));
    assert_eq!(folder.read("seen"), "% SZS status Timeout for endless\n");
}
