//! Shell completions and the man page, both made from the argument definitions.

use std::io;

use clap::Args;
use clap_complete::Shell;

use crate::outcome::{Failure, Status};
use crate::terminal::Terminal;

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "\
Example:
  make24 completions bash > ~/.local/share/bash-completion/completions/make24")]
pub(super) struct Completions {
    /// The shell
    shell: Shell,
}

/// Print the man page, which covers every command
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 man | man -l -
  make24 man > ~/.local/share/man/man1/make24.1")]
pub(super) struct Man {}

impl Completions {
    pub(super) fn run(
        self,
        mut program: clap::Command,
        terminal: &Terminal,
    ) -> Result<Status, Failure> {
        let mut script: Vec<u8> = Vec::new();
        clap_complete::generate(self.shell, &mut program, "make24", &mut script);
        terminal.print(script).map(|()| Status::Done)
    }
}

impl Man {
    pub(super) fn run(
        self,
        program: clap::Command,
        terminal: &Terminal,
    ) -> Result<Status, Failure> {
        terminal
            .print(page(&program).expect("writing to memory cannot fail"))
            .map(|()| Status::Done)
    }
}

/// One page with a section for each command, rather than references to pages that are not installed.
fn page(program: &clap::Command) -> io::Result<Vec<u8>> {
    let examples = |command: &clap::Command| {
        let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        format!(".PP\n.nf\n{}\n.fi\n", text.replace('-', "\\-"))
    };
    let mut page: Vec<u8> = Vec::new();
    let man = clap_mangen::Man::new(program.clone());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    page.extend(examples(program).bytes());
    man.render_options_section(&mut page)?;
    for command in program.get_subcommands() {
        let name = format!("make24 {}", command.get_name());
        let man = clap_mangen::Man::new(command.clone().bin_name(&name).disable_help_flag(true));
        let mut section: Vec<u8> = Vec::new();
        man.render_synopsis_section(&mut section)?;
        section.extend(examples(command).bytes());
        man.render_options_section(&mut section)?;
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        page.extend(
            format!(
                ".SH \"{}\"\n{about}.\n{}",
                name.to_uppercase(),
                String::from_utf8_lossy(&section).replace("\n.SH ", "\n.SS ")
            )
            .bytes(),
        );
    }
    Ok(page)
}
