//! Warnings: the library's, and those about options that have no effect.

use std::io::Write;

use log::{Level, LevelFilter};

use super::arguments::{Arguments, Backend, Command, Common, Proving};
use super::report::warn;

/// The library's warnings are shown as ours. The rest of its log needs `RUST_LOG`.
pub fn start_log() {
    let mut logger = env_logger::Builder::new();
    logger.filter_level(LevelFilter::Warn).parse_default_env();
    logger.format(|out, record| match record.level() {
        Level::Error | Level::Warn => {
            warn(record.args());
            Ok(())
        }
        level => writeln!(out, "[{level:<5} {}] {}", record.target(), record.args()),
    });
    logger.init();
}

pub fn about(arguments: &Arguments) {
    match &arguments.command {
        None => about_proving(&arguments.proving),
        Some(Command::Batch(batch)) => about_proving(&batch.proving),
        Some(
            Command::Check { common, .. }
            | Command::Clausify { common, .. }
            | Command::Advise { common, .. },
        ) => {
            about_common(common);
        }
        Some(Command::Strategies { .. } | Command::Integrate { .. } | Command::Generate { .. }) => {
        }
    }
}

fn about_proving(proving: &Proving) {
    about_common(&proving.common);
    if proving.schedule.is_some() && proving.strategy.is_some() {
        warn("--schedule has no effect with --strategy");
    }
    if proving.weights.is_some() && matches!(proving.guidance, Backend::Off) {
        warn("with --guidance off, --weights gives only the predictor");
    }
}

fn about_common(common: &Common) {
    for folder in common.include_dir.iter().filter(|folder| !folder.is_dir()) {
        warn(format_args!("--include-dir {}: no such directory", folder.display()));
    }
}
