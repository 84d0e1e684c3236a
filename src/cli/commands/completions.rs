use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Cli;
use crate::cli::context::Context;
use crate::cli::destination::Destination;
use crate::cli::failure::Result;

/// A script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(nimbers completions bash)
  nimbers completions fish -o ~/.config/fish/completions/nimbers.fish")]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let destination = Destination::check_plain(context)?;
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "nimbers", &mut script);
        destination.write(|out| Ok(out.write_all(&script)?))
    }
}
