//! The browser's console, and a message over the game.

use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::app::builder::AppOptions;
use crate::base::error::Error;
use crate::platform::page;

struct ConsoleLogger;

impl Log for ConsoleLogger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("quadrille")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            let print =
                if record.level() == Level::Error { page::log_error } else { page::log_warning };
            print(&record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// It does nothing if the program has a logger.
pub(in crate::app) fn install_logger() {
    if log::set_logger(&ConsoleLogger).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

pub(in crate::app) struct FailureReporter;

impl FailureReporter {
    /// From now on a panic is shown too.
    pub(in crate::app) fn new(_: &AppOptions) -> Self {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            show("The game has crashed", &panic.to_string());
            earlier(panic);
        }));
        Self
    }

    pub(in crate::app) fn report(&self, error: &Error) {
        show("The game cannot go on", &error.to_string());
    }
}

fn show(heading: &str, text: &str) {
    page::log_error(text);
    page::show_message(heading, text);
}
