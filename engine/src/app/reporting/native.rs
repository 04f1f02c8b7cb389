//! Standard error, or where nobody reads that, a dialog and a log file.

use std::backtrace::Backtrace;
use std::fs;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::app::builder::AppOptions;
use crate::base::error::Error;
use crate::base::pool::lock;
use crate::platform::{SavePlace, SaveStore};

const LOG_FILE: &str = "crash.log";

/// It does nothing if the program has a logger.
pub(in crate::app) fn install_logger() {
    _ = env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("quadrille=warn"))
        .try_init();
}

/// It is `None` for a game that has no window, or whose author is watching. Dropping it in a panic reports that.
pub(in crate::app) struct FailureReporter(Option<Arc<CrashDialog>>);

struct CrashDialog {
    title: String,
    log: PathBuf,
    /// The message and the backtrace of the last panic. The engine catches some, such as a decoder's.
    last_panic: Mutex<[String; 2]>,
}

impl FailureReporter {
    pub(in crate::app) fn new(options: &AppOptions) -> Self {
        if !options.has_window() || is_run_by_author(options) {
            return Self(None);
        }
        let on_disk = options.save_place.clone().filter(|place| *place != SavePlace::Memory);
        let store = SaveStore::from(on_disk.unwrap_or(SavePlace::DataFolder(options.name.clone())));
        let (title, log) = (options.title.clone(), store.path(LOG_FILE));
        let dialog = Arc::new(CrashDialog { title, log, last_panic: Mutex::default() });
        let (in_hook, earlier) = (Arc::clone(&dialog), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            earlier(panic);
            *lock(&in_hook.last_panic) =
                [panic.to_string(), Backtrace::force_capture().to_string()];
            if cfg!(panic = "abort") {
                in_hook.show_last_panic();
            }
        }));
        Self(Some(dialog))
    }

    pub(in crate::app) fn report(&self, error: &Error) {
        // With no display there can be no dialog, and the program may well go on offscreen.
        if let Some(dialog) = self.0.as_ref().filter(|_| !matches!(error, Error::NoDisplay(_))) {
            dialog.show(&error.to_string(), "");
        }
    }
}

impl Drop for FailureReporter {
    fn drop(&mut self) {
        if let Some(dialog) = self.0.as_ref().filter(|_| std::thread::panicking()) {
            dialog.show_last_panic();
        }
    }
}

impl CrashDialog {
    fn show_last_panic(&self) {
        let [message, backtrace] = lock(&self.last_panic).clone();
        self.show(&message, &backtrace);
    }

    fn show(&self, message: &str, backtrace: &str) {
        let (engine, system) = (env!("CARGO_PKG_VERSION"), std::env::consts::OS);
        let text = format!(
            "{}, on Quadrille {engine} for {system}\n\n{message}\n\n{backtrace}",
            self.title
        );
        let made = self.log.parent().map_or(Ok(()), fs::create_dir_all);
        let details = match made.and_then(|()| fs::write(&self.log, text)) {
            Ok(()) => format!("The details are in {}", self.log.display()),
            Err(cause) => format!("{} could not be written: {cause}", self.log.display()),
        };
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title(&self.title)
            .set_description(format!("The game cannot go on: {message}\n\n{details}"))
            .show();
    }
}

/// A desktop sends standard error to a journal, a file or a pipe that no player reads, so only a terminal counts.
fn is_run_by_author(options: &AppOptions) -> bool {
    std::io::stderr().is_terminal()
        || std::env::var_os("CARGO").is_some()
        || options.frames.is_some()
}
