//! Every public item, used as a program that depends on the crate would use it.

use std::error::Error;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use lazycop::{
    Builder, Formula, Guidance, InputError, Model, Options, Outcome, Problem, Proof, ProveError,
    Statistics, Status, Step, Strategy, StrategyError, Term, prove, read_bytes, read_file,
};

const QUESTION: &[u8] = b"fof(fact,axiom,p(a)). fof(spare,axiom,q). fof(g,question,? [X] : p(X)).";

fn is_shareable<T: Clone + Send + Sync>(_: &T) {}

#[test]
fn a_proof_is_found_and_shown() -> Result<(), Box<dyn Error>> {
    let problem: Problem = read_bytes("question.p", QUESTION, &[])?;
    let mut options = Options::default();
    options.deadline = Some(Instant::now() + Duration::from_secs(600));
    options.memory_limit = Some(1 << 30);
    options.step_limit = Some(1_000);
    options.strategy = Some("lazy,lambda=0.5".parse()?);
    options.cores = NonZeroUsize::new(2);
    options.seed = 7;
    options.guidance = Guidance::Cpu;
    options.stop = Arc::new(AtomicBool::new(false));

    let Outcome { status, proof, statistics, .. } = prove(&problem, &options)?;
    let (proof, statistics): (Proof, Statistics) = (proof.ok_or("no proof")?, statistics);
    assert_eq!((status, status.to_string()), (Status::Theorem, "Theorem".into()));
    assert!(proof.uses_conjecture());
    assert_eq!(proof.answers().as_deref(), Some("[[a]|_]"));
    assert!(proof.tstp().to_string().contains("$false"));
    assert_eq!(proof.core().to_string().lines().count(), 2);
    assert!(statistics.entries().contains(&("winner".into(), "lazy,lambda=0.5".into())));

    is_shareable(&(problem, options, proof, statistics));
    Ok(())
}

#[test]
fn a_model_is_found_and_shown() -> Result<(), Box<dyn Error>> {
    let problem = read_bytes("false.p", b"fof(g,conjecture,! [X,Y] : X = Y).", &[])?;
    let outcome = prove(&problem, &Options::default())?;
    assert_eq!(outcome.status, Status::CounterSatisfiable);
    let model: Model = outcome.model.ok_or("no model")?;
    assert!(model.tptp().to_string().contains(r#"X0 = "0" | X0 = "1""#));
    is_shareable(&model);
    Ok(())
}

#[test]
fn an_outcome_can_leave_its_thread() {
    let proving = || prove(&read_bytes("question.p", QUESTION, &[]).unwrap(), &Options::default());
    let outcome = Arc::new(std::thread::spawn(proving).join().unwrap().unwrap());
    assert_eq!(std::thread::spawn(move || outcome.status).join().unwrap(), Status::Theorem);
}

#[test]
fn faults_are_errors_with_a_message() {
    let error: InputError = read_file(Path::new("nowhere.p"), &["tests".into()]).unwrap_err();
    assert_eq!(error.status(), Status::InputError);
    assert!(error.to_string().contains("nowhere.p"));
    let error: StrategyError = "eager".parse::<Strategy>().unwrap_err();
    assert!(error.to_string().contains("eager"));
    for error in [ProveError::Gpu("cause".into()), ProveError::Flaw("cause".into())] {
        assert!((&error as &dyn Error).to_string().contains("cause"));
    }
}

#[test]
fn values_compare_copy_and_print() {
    let strategy: Strategy = "ground,matching=50".parse().unwrap();
    assert_eq!([strategy, strategy].map(|it| it.to_string().parse().ok()), [Some(strategy); 2]);
    let guidances = [Guidance::Auto, Guidance::Cuda, Guidance::Cpu, Guidance::Off];
    assert_eq!(guidances[0], Guidance::default());
    assert!(Statistics::default().entries().contains(&("winner".into(), "none".into())));
    let nothing = prove(&Problem::default(), &Options::default()).unwrap();
    assert_eq!(nothing.status, Status::Satisfiable);

    use Status::*;
    let answers = [Theorem, Unsatisfiable, CounterSatisfiable, Satisfiable];
    let limits = [GaveUp, Timeout, MemoryOut, ResourceOut, User, Forced];
    let faults = [SyntaxError, TypeError, InputError, Inappropriate, UsageError, OSError, Error];
    for status in [&answers[..], &limits, &faults].concat() {
        assert_eq!(status.to_string(), format!("{status:?}"));
    }
}

#[test]
fn a_built_problem_keeps_any_name_as_text() -> Result<(), Box<dyn Error>> {
    let (name, who) = (r"It's \ odd). fof(x,axiom,$false", Term::variable("who?"));
    let holds = |term: &Term| Formula::atom(name, [term.clone()]);
    let premise: Builder = Problem::builder().axiom(name, holds(&Term::new("$true", [])));
    let solve =
        |builder: Builder| Ok::<_, Box<dyn Error>>(prove(&builder.build()?, &Options::default())?);

    let outcome = solve(premise.clone().question("q", Formula::exists("who?", holds(&who))))?;
    let proof = outcome.proof.ok_or("no proof")?;
    assert_eq!(proof.answers().as_deref(), Some("[['$true']|_]"));
    let steps: Vec<Step> = proof.steps();
    assert!(steps.iter().enumerate().all(|(at, it)| it.premises.iter().all(|&it| it < at)));
    assert!(steps.iter().all(|it| proof.text().to_string().contains(&it.statement)));

    let all = Formula::for_all("who?", holds(&who) & (holds(&who) | !holds(&who)).iff(holds(&who)));
    let model = solve(premise.conjecture("all", all))?.model.ok_or("no model")?;
    let values =
        Vec::from_iter(model.elements("$i").iter().filter_map(|it| model.value(name, &[it])));
    assert!(values.contains(&"true") && values.contains(&"false"), "{}", model.text());
    assert!(Problem::builder().build().is_err());
    Ok(())
}
