//! lazycop as Why3, CoqHammer and Sledgehammer call it.

use std::path::Path;

use crate::support::{AWKWARD, Folder, Run, listed_problems};

const WHY3_GOALS: &str = "
    theory Lists
      use list.List use list.Append use list.Mem
      goal true_goal: forall x: int, a b: list int. mem x a -> mem x (b ++ a)
    end
    theory Theories
      use int.Int use map.Map
      type cell = Empty | Full int
      goal theory_goal: forall m: map int cell, i. m[i <- Full 1][i + 1 <- Empty][i] <> Empty
    end
    theory Propositions
      predicate p predicate q
      goal false_goal: p -> q
    end
    theory Robbins
      type t function join t t: t function neg t: t
      axiom commutes: forall x y. join x y = join y x
      axiom associates: forall x y z. join (join x y) z = join x (join y z)
      axiom robbins: forall x y. neg (join (neg (join x y)) (neg (join x (neg y)))) = x
      goal endless_goal: forall x y. join (neg (join (neg x) y)) (neg (join (neg x) (neg y))) = x
    end
";

/// What Why3 says of each goal, without its times.
fn why3_results(run: &Run) -> Vec<&str> {
    let results = run.stdout.lines().filter_map(|line| line.strip_prefix("Prover result is: "));
    results.map(|it| it.rsplit_once(" (").unwrap().0).collect()
}

fn why3_command(folder: &Folder, arguments: &str) -> String {
    folder.write("goals.mlw", WHY3_GOALS);
    format!("HOME=$PWD {}", folder.integrate("why3").replace("FILE", arguments))
}

#[test]
#[ignore = "needs Why3"]
fn why3_hears_of_a_true_goal_a_false_one_and_each_limit() {
    let folder = Folder::new();
    for (arguments, expected) in [
        ("-t 60 goals.mlw -T Lists", "Valid"),
        ("-t 60 goals.mlw -T Theories", "Valid"),
        ("-t 1 goals.mlw -T Propositions", "Unknown (sat)"),
        ("-t 1 goals.mlw -T Robbins", "Timeout"),
        ("--stepslimit 500 goals.mlw -T Robbins", "Step limit exceeded"),
        ("-m 150 goals.mlw -T Robbins", "Out of memory"),
    ] {
        let run = Run::of(&mut folder.shell(&why3_command(&folder, arguments)));
        assert_eq!(why3_results(&run), [expected], "{run:?}");
    }
}

#[test]
#[ignore = "needs Why3"]
fn the_why3_driver_maps_every_status() {
    let folder = Folder::new();
    let command = why3_command(&folder, "goals.mlw -T Propositions");
    let program = format!("bin {}/lazycop", AWKWARD);
    for (output, expected) in [
        ("unsat", "Valid"),
        ("sat", "Unknown"),
        ("unknown\nlazycop: unknown: GaveUp", "Unknown"),
        ("unknown\nlazycop: unknown: Timeout", "Timeout"),
        ("unknown\nlazycop: unknown: MemoryOut", "Out of memory"),
        ("unknown\nlazycop: unknown: ResourceOut", "Step limit exceeded"),
        ("(error \"x: the theory of strings is not supported\")", "Unknown"),
        ("(error \"x: internal error\")", "Failure"),
    ] {
        folder.write(&program, format!("#!/bin/sh\necho '{output}'\n"));
        let run = Run::of(&mut folder.shell(&command));
        assert!(why3_results(&run)[0].starts_with(expected), "{output}: {run:?}");
    }
}

#[test]
#[ignore = "needs Why3"]
fn why3_still_takes_a_configuration_that_sends_tptp() {
    let folder = Folder::new();
    folder.write("goals.mlw", WHY3_GOALS);
    let script = r#"
        drivers=$(why3 --print-datadir)/drivers
        printf 'import "%s"\n' "$drivers/tptp.gen" "$drivers/discrimination.gen" > old.drv
        printf '%s\n' '[prover]' 'name = "lazycop"' 'version = "0.1.0"' "driver = \"$PWD/old.drv\"" \
            "command = \"$LAZYCOP --cores 1 --proof none --time-limit %t --memory-limit %m %f\"" > old.conf
        HOME=$PWD why3 prove --extra-config old.conf -P lazycop -t 60 goals.mlw -T Lists"#;
    let run = Run::of(&mut folder.shell(script));
    assert_eq!(why3_results(&run), ["Valid"], "{run:?}");
}

/// A CUDA driver reserves far more addresses than Why3 allows.
#[test]
#[ignore = "needs Why3 and g++"]
fn under_why3_a_gpu_that_cannot_start_changes_no_result() {
    let folder = Folder::new();
    folder.build_mock_driver("-DRESERVED_GIB=8");
    let run = |script: &str| Run::of(folder.shell(script).env("LD_LIBRARY_PATH", folder.path("")));

    assert_eq!(run("$LAZYCOP theorem.p --guidance cuda").status(), "Theorem");
    let demand = run("ulimit -v 1024000; $LAZYCOP theorem.p --guidance cuda");
    assert!(demand.stderr.contains("(code 2)"), "{demand:?}");
    let capped = run("ulimit -v 1024000; $LAZYCOP endless.p --strategy lazy -t 1 --cores 1");
    assert_eq!(capped.status(), "Timeout");
    let why3 = run(&why3_command(&folder, "-t 1 -m 1000 goals.mlw -T Robbins"));
    assert_eq!(why3_results(&why3), ["Timeout"], "{why3:?}");
}

#[test]
fn coqhammer_finds_the_wrapper_and_the_names() {
    let folder = Folder::new();
    folder.write(
        "a problem.p",
        r"fof('$_def_M.f\'', axiom, p <=> q). fof('M.spare', axiom, r). fof('M.q', axiom, q).
          fof('_HAMMER_GOAL', conjecture, p).",
    );
    let step = folder.integrate("coqhammer");
    let run = |call| Run::of(&mut folder.shell(&format!("{step}; vampire {call}")));
    assert_eq!(run("--version").code, Some(0));
    let proved = run("--mode casc -t 60 --proof tptp --output_axiom_names on 'a problem.p'");
    assert_eq!(proved.status(), "Theorem");
    let names = proved.proof().unwrap().lines().map(|line| line.rsplit_once(',').unwrap().1);
    assert!(names.eq([r"'$_def_M.f\'')).", "'M.q')).", "'_HAMMER_GOAL'))."]), "{proved:?}");
    assert_eq!(run("--mode casc -t 0.1 --proof tptp endless.p").status(), "Timeout");
}

#[test]
#[ignore = "needs CoqHammer"]
fn coq_reconstructs_a_proof_from_the_lemmas_that_we_name() {
    let folder = Folder::new();
    folder.write(
        "lemma.v",
        "From Hammer Require Import Hammer.
         Require Import List.
         Set Hammer SAutoLimit 0. Set Hammer GSMode 0. Unset Hammer Parallel.
         Set Hammer Predictions 64.
         (* The first call looks for provers, and switches on those that it finds. *)
         Goal True. hammer. Qed.
         Unset Hammer Eprover. Unset Hammer Z3. Unset Hammer CVC4.
         Goal forall A (a b : list A), length (rev (a ++ b)) = length a + length b.
         hammer. Qed.",
    );
    let script = format!("{}; coqc lemma.v", folder.integrate("coqhammer"));
    let run = Run::of(&mut folder.shell(&script));
    assert_eq!(run.code, Some(0), "{run:?}");
    let (_, advice) = run.stdout.rsplit_once("Replace the hammer tactic with:").unwrap();
    assert!(advice.contains("app_length") && advice.contains("rev_length"), "{run:?}");
}

const ISABELLE_PROBLEM: &str = "
    % This file was generated by Isabelle (most likely Sledgehammer)
    tff(ty_n_t__Nat__Onat, type, nat: $tType).
    tff(sy_c_Nat_OSuc, type, suc: nat > nat).
    tff(sy_c_Orderings_Oless, type, tff: (nat * nat) > $o).
    tff(sy_v_n, type, n: nat).
    tff(fact_0_lessI, axiom, ((![N : nat]: tff(N, suc(N))))). % lessI
    tff(fact_1_spare, axiom, ((![N : nat]: ~ (suc(N) = N)))). % spare
    tff(fact_2_less__trans, axiom,
        ((![I : nat, J : nat, K : nat]: (tff(I, J) => (tff(J, K) => tff(I, K)))))).
    tff(conj_0, conjecture, (tff(n, suc(suc(n))))).
";

fn sledgehammer(folder: &Folder, step: &str, seconds: &str, problem: &Path) -> Run {
    let call = r#""$IPROVER_HOME/iprover" --clausifier /no/eprover \
                  --clausifier_options "--mode tclausify -t $T" --time_out_real $T "$PROBLEM""#;
    Run::of(folder.shell(&format!("{step}; {call}")).env("T", seconds).env("PROBLEM", problem))
}

/// The leaves' names, if the text keeps to what Isabelle's parser reads: no comment character,
/// escape or rare connective, and no two binary connectives that need precedence.
fn leaves_for_isabelle(proof: &str) -> Vec<&str> {
    assert!(!proof.contains(['%', '\\']) && !proof.contains("~|") && !proof.contains("~&"));
    for line in proof.lines() {
        assert!(
            ["fof(", "tff(", "thf(", "cnf("].contains(&&line[..4]) && line.ends_with(")."),
            "{line}"
        );
        let mut connectives = vec![None];
        for word in line.replace('(', " ( ").replace(')', " ) ").split(' ') {
            match word {
                "(" => connectives.push(None),
                ")" => _ = connectives.pop(),
                "&" | "|" | "=>" | "<=>" => {
                    let earlier = connectives.last_mut().unwrap().replace(word);
                    assert!(earlier.is_none_or(|it| it == word && it.len() == 1), "{line}");
                }
                _ => {}
            }
        }
    }
    let leaves = proof.lines().filter(|line| !line.contains(", type, "));
    leaves.map(|line| line.rsplit_once("',").unwrap().1.trim_end_matches(")).")).collect()
}

#[test]
fn sledgehammer_can_read_the_facts_that_were_used() {
    let folder = Folder::new();
    let (step, path) = (folder.integrate("isabelle"), folder.path("it's 100%.p"));
    folder.write(&path, ISABELLE_PROBLEM);
    let run = sledgehammer(&folder, &step, "60.0", &path);
    assert_eq!(run.status(), "Theorem");
    let facts = leaves_for_isabelle(run.proof().unwrap());
    assert_eq!(facts, ["fact_0_lessI", "fact_2_less__trans", "conj_0"]);

    for path in listed_problems() {
        let run = sledgehammer(&folder, &step, "1.5", &path);
        println!("{} {}", run.status(), path.display());
        assert!(["Theorem", "Timeout", "GaveUp"].contains(&run.status()), "{run:?}");
        if let Some(proof) = run.proof() {
            let input = std::fs::read_to_string(&path).unwrap();
            assert!(leaves_for_isabelle(proof).iter().all(|it| input.contains(&format!("({it},"))));
            assert_eq!(folder.run_with_input("-t 60", proof).code, Some(0), "{proof}");
        }
    }
}

/// The arguments by which Sledgehammer calls each of the other slots.
const SLOTS: [(&str, &str); 3] = [
    ("vampire", r#""$VAMPIRE_HOME/vampire" $VAMPIRE -t $T --input_file "$PROBLEM""#),
    (
        "vampire",
        r#""$VAMPIRE_HOME/vampire" --proof_extra free --forced_options avatar=off:fde=none \
           $VAMPIRE -t $T --input_file "$PROBLEM" --proof_extra free"#,
    ),
    (
        "e",
        r#""$E_HOME/eprover-ho" --tstp-in --tstp-out --silent --auto-schedule --cpu-limit=$T \
           --proof-object=1 "$PROBLEM""#,
    ),
];

fn call_slot(folder: &Folder, (slot, call): (&str, &str), seconds: &str, problem: &str) -> Run {
    let vampire = "--input_syntax tptp --proof tptp --output_axiom_names on --mode portfolio \
                   --schedule snake_slh";
    let step = folder.integrate(&format!("isabelle --slot {slot}"));
    let mut shell = folder.shell(&format!("{step}; {call}"));
    Run::of(shell.env("VAMPIRE", vampire).env("T", seconds).env("PROBLEM", folder.path(problem)))
}

/// In TX0, TF1 and TH1, as Isabelle spells them. Each needs `fact_1_needed` and not the other.
const SLICES: [&str; 3] = [
    "tff(ty_n_nat, type, nat : $tType). tff(sy_n, type, n : nat). tff(sy_of, type, of_bool : $o > nat).
     tff(fact_0_spare, axiom, ((![P : $o]: ((P) | ~ (P))))). % spare
     tff(fact_1_needed, axiom, ((![P : $o]: (of_bool((P)) = $ite((P), n, of_bool($false)))))).
     tff(conj_0, conjecture, ($let(x : nat, x := n, (of_bool((x = n)) = x)))).",
    "tff(ty_n_list, type, list : $tType > $tType). tff(ty_a, type, a : $tType).
     tff(sy_ord, type, ord : !>[A : $tType]: $o). tff(sy_nil, type, nil : !>[A : $tType]: list(A)).
     tff(sy_sorted, type, sorted : !>[A : $tType]: (list(A) > $o)).
     tff(fact_0_spare, axiom, ((![A : $tType]: (![X : list(A)]: (X = X))))).
     tff(fact_1_needed, axiom, ((![A : $tType]: (ord(A) => sorted(A, nil(A))))), [], [isabelle_rank(900)]).
     tff(conj_0, conjecture, ((ord(a) => sorted(a, nil(a))))).",
    "thf(ty_n_set, type, set : $tType > $tType). thf(sy_c, type, collect : !>[A : $tType]: ((A > $o) > (set @ A))).
     thf(sy_m, type, member : !>[A : $tType]: (A > (set @ A) > $o)).
     thf(fact_0_spare, axiom, ((![P : $o]: (((&) @ P @ P) = P)))).
     thf(fact_1_needed, axiom, ((![A : $tType]: (![X : A, P : A > $o]: ((member @ A @ X @ (collect @ A @ P)) = (P @ X)))))).
     thf(conj_0, conjecture, ((member @ $o @ (@+[Y : $o]: Y) @ (collect @ $o @ (^[Y : $o]: (Y | (~ Y))))))).",
];

#[test]
fn the_slots_of_vampire_and_e_name_the_facts_in_every_dialect() {
    let folder = Folder::new();
    for (slot, text) in SLOTS.into_iter().flat_map(|slot| SLICES.map(|text| (slot, text))) {
        folder.write("it's 100%.p", text);
        let run = call_slot(&folder, slot, "60", "it's 100%.p");
        assert_eq!(run.status(), "Theorem");
        assert_eq!(leaves_for_isabelle(run.proof().unwrap()), ["fact_1_needed", "conj_0"]);
    }
}

#[test]
fn each_slot_stops_short_of_its_limit() {
    let folder = Folder::new();
    for slot in SLOTS {
        assert_eq!(call_slot(&folder, slot, "0.1", "endless.p").status(), "Timeout");
        let step = folder.integrate(&format!("isabelle --slot {}", slot.0));
        folder.write(format!("bin {AWKWARD}/lazycop"), "#!/bin/sh\necho \"$@\"\n");
        let run =
            Run::of(folder.shell(&format!("{step}; {}", slot.1)).env("T", "3").env("PROBLEM", "p"));
        assert!(run.stdout.ends_with("--time-limit 2.8 --proof core -- p\n"), "{run:?}");
    }
}

/// Isabelle relies on E to negate each conjecture by itself.
#[test]
fn the_slot_of_e_assumes_the_premises_that_come_as_conjectures() {
    let folder = Folder::new();
    for language in ["tff", "thf"] {
        let text = "L(p, type, p : $o). L(q, type, q : $o). L(fact_0_rule, axiom, (p => q)).
                    L(conj_0, conjecture, (~ p)). L(conj_1, conjecture, q).";
        folder.write("goal.p", text.replace('L', language));
        let run = call_slot(&folder, SLOTS[2], "60", "goal.p");
        assert_eq!(leaves_for_isabelle(run.proof().unwrap()), ["fact_0_rule", "conj_0", "conj_1"]);
        assert_eq!(call_slot(&folder, SLOTS[0], "60", "goal.p").status(), "CounterSatisfiable");

        folder.write("proof", folder.run("--any-conjecture goal.p").stdout);
        assert_eq!(folder.run("check --any-conjecture goal.p proof").status(), "Theorem");
        assert_eq!(folder.run("check goal.p proof").status(), "GaveUp");
    }
    assert_eq!(folder.run("integrate coqhammer --slot e new").code, Some(2));
}
