//! Shell completions and the man page, both made from the argument definitions.

use std::io;

use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;

pub(super) fn commands() -> [clap::Command; 2] {
    let shell = Arg::new("shell").value_name("SHELL").help("The shell").required(true);
    [
        clap::Command::new("completions")
            .about("Print a shell's completion script")
            .arg(shell.value_parser(value_parser!(Shell)))
            .after_help("Example:\n  make24 completions bash > ~/.local/share/bash-completion/completions/make24"),
        clap::Command::new("man")
            .about("Print the man page, which covers every command")
            .after_help("Examples:\n  make24 man | man -l -\n  make24 man > ~/.local/share/man/man1/make24.1"),
    ]
}

/// What one of those prints.
pub(super) fn text(mut program: clap::Command, matches: &ArgMatches) -> Vec<u8> {
    let Ok(Some(&shell)) = matches.try_get_one::<Shell>("shell") else {
        return page(program).expect("writing to memory cannot fail");
    };
    let mut script: Vec<u8> = Vec::new();
    clap_complete::generate(shell, &mut program, "make24", &mut script);
    script
}

/// One page with a section for each command, rather than references to pages that are not installed.
fn page(program: clap::Command) -> io::Result<Vec<u8>> {
    // A flag that the short help hides would have no text, and those of every command stand only once.
    let mut program =
        program.disable_help_subcommand(true).mut_args(|flag| flag.hide_short_help(false));
    program.build();
    let shown = |flag: Arg| {
        flag.clone().hide(flag.is_global_set() || flag.get_id() == "help").hide_short_help(false)
    };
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
    page.extend(examples(&program).bytes());
    man.render_options_section(&mut page)?;
    for command in program.get_subcommands() {
        let name = format!("make24 {}", command.get_name());
        let man = clap_mangen::Man::new(command.clone().bin_name(&name).mut_args(shown));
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
