//! The CUDA back end against `kernels/host/driver.cpp`, which runs the kernels' source on the host.

use std::env;
use std::ffi::c_int;
use std::process::Command;

use fastrand::Rng;

use super::{assert_cuda_is_right, assert_logits, random_graph, random_weights, reference};
use crate::neural::network::Network;

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels/host/driver.cpp");
const IN_CHILD: &str = "LAZYCOP_TEST_WITH_MOCK_DRIVER";

/// Runs `body` in a new process for the test called `name`, with a libcuda built from `arguments`.
fn with_driver(name: &str, arguments: &[&str], body: fn()) {
    if env::var_os(IN_CHILD).is_some() {
        return body();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++20", "-O2", "-fno-strict-aliasing", "-shared", "-fPIC"]);
    compiler.args(arguments).arg("-o").arg(folder.path().join("libcuda.so"));
    assert!(compiler.status().expect("g++ is installed").success());

    let mut child = Command::new(env::current_exe().unwrap());
    child.args([name, "--ignored", "--nocapture"]);
    let output = child.env(IN_CHILD, "1").env("LD_LIBRARY_PATH", folder.path()).output().unwrap();
    let [report, errors] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{}\n{report}{errors}", output.status);
    assert!(report.contains(" 1 passed"), "{report}");
}

/// Calls one of the mock's own functions.
#[allow(unsafe_code)]
fn control(name: &str, argument: c_int) -> c_int {
    // SAFETY: the library is the mock, whose `mock_` functions all have this type.
    unsafe {
        let driver = cudarc::driver::sys::culib();
        driver.get::<extern "C" fn(c_int) -> c_int>(name.as_bytes()).unwrap()(argument)
    }
}

#[test]
#[ignore = "needs g++"]
fn the_kernels_are_right_on_the_host() {
    with_driver("the_kernels_are_right_on_the_host", &[DRIVER], assert_cuda_is_right);
}

#[test]
#[ignore = "needs g++"]
fn a_warm_evaluation_copies_twice_and_allocates_nothing() {
    with_driver("a_warm_evaluation_copies_twice_and_allocates_nothing", &[DRIVER], || {
        let rng = &mut Rng::with_seed(5);
        let mut network = Network::cuda(&random_weights(rng, 3, 16)).unwrap();
        network.logits(&random_graph(rng, 200, 50)).unwrap();
        let counts = || ["mock_copies", "mock_allocations"].map(|name| control(name, 0));
        let [copies, allocations] = counts();
        network.logits(&random_graph(rng, 50, 5)).unwrap();
        assert_eq!(counts(), [copies + 2, allocations]);
    });
}

#[test]
#[ignore = "needs g++"]
fn a_failure_at_any_driver_call_is_an_error() {
    with_driver("a_failure_at_any_driver_call_is_an_error", &[DRIVER], || {
        let rng = &mut Rng::with_seed(6);
        let (weights, graph) = (random_weights(rng, 2, 16), random_graph(rng, 9, 2));
        // cudarc allocates in another way on cards with memory pools.
        for pools in [0, 1] {
            control("mock_set_pools", pools);
            for calls in 0.. {
                control("mock_fail_after", calls);
                let outcome = Network::cuda(&weights)
                    .and_then(|mut network| network.logits(&graph).map(drop).map(|()| network));
                if control("mock_fail_after", -1) == 0 {
                    assert!(calls > 30);
                    assert_logits(
                        &mut outcome.unwrap(),
                        &graph,
                        &reference::logits(&weights, &graph),
                    );
                    break;
                }
                let message = outcome.err().expect("a call failed").to_string();
                assert!(message.ends_with("CUDA_ERROR_UNKNOWN (code 999)"), "{message}");
            }
        }
    });
}

#[test]
#[ignore = "needs g++"]
fn a_library_without_the_functions_is_an_error() {
    with_driver("a_library_without_the_functions_is_an_error", &["-xc++", "/dev/null"], || {
        let message = Network::cuda(&super::built_in()).err().unwrap().to_string();
        assert!(message.contains("it lacks cu"), "{message}");
    });
}
