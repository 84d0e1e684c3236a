//! A signal ends the program: at once, unless there is tidying to do.
//!
//! Either way the program dies of that signal. A shell stops a loop on Ctrl-C only if its child
//! does, and takes an exit with the code 130 to mean that the child has dealt with it.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

#[derive(Clone, Default)]
pub struct Signals {
    /// While this is false, a signal waits for the command to tidy up.
    pub exits_at_once: Arc<AtomicBool>,
    /// The signal that is waiting, or 0.
    pending: Arc<AtomicUsize>,
}

impl Signals {
    pub fn install(&self) -> std::io::Result<()> {
        self.exits_at_once.store(true, SeqCst);
        for signal in [SIGINT, SIGTERM].into_iter().chain(batch_signals()) {
            if can_die_of_signals() {
                flag::register_conditional_default(signal, self.exits_at_once.clone())?;
            } else {
                let code = exit_code(signal).into();
                flag::register_conditional_shutdown(signal, code, self.exits_at_once.clone())?;
            }
            flag::register_usize(signal, self.pending.clone(), signal as usize)?;
        }
        // Once this signal is caught, a write beyond `ulimit -f` fails as on a full disk.
        #[cfg(unix)]
        flag::register(libc::SIGXFSZ, Arc::default())?;
        Ok(())
    }

    pub fn is_pending(&self) -> bool {
        self.pending.load(SeqCst) != 0
    }

    /// If a signal is waiting, ends the program as if it had never been caught. Where that cannot
    /// be done, gives the exit code.
    pub fn die_of_pending(&self) -> Option<u8> {
        let signal = self.is_pending().then(|| self.pending.load(SeqCst) as i32)?;
        if can_die_of_signals() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
        Some(exit_code(signal))
    }
}

/// The code by which a shell reports a death by `signal`.
fn exit_code(signal: i32) -> u8 {
    128 + signal as u8
}

/// The first process of a container is immune to its own signals.
fn can_die_of_signals() -> bool {
    std::process::id() != 1
}

/// The signals by which a batch system or a closed terminal ends a job. One that the program was
/// started to ignore, as by `nohup`, stays ignored.
#[cfg(unix)]
fn batch_signals() -> impl Iterator<Item = i32> {
    let is_ignored = |signal| {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    };
    let signals = [libc::SIGHUP, libc::SIGUSR1, libc::SIGUSR2, libc::SIGXCPU];
    signals.into_iter().filter(move |&signal| !is_ignored(signal))
}

#[cfg(not(unix))]
fn batch_signals() -> impl Iterator<Item = i32> {
    std::iter::empty()
}
