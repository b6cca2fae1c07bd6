//! Help, completions and plain output.

use crate::support::Scratch;

/// Every command and subcommand, as the words that name it.
fn commands(scratch: &Scratch, above: &str) -> Vec<String> {
    let help = scratch.run(&format!("{above} --help"));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let below = names.filter(|name| *name != "help").flat_map(|name| commands(scratch, &format!("{above} {name}")));
    [above.to_owned()].into_iter().chain(below).collect()
}

#[test]
fn every_command_has_an_example_whose_flags_it_takes() {
    let scratch = Scratch::new();
    let commands = commands(&scratch, "");
    assert!(commands.contains(&" quest train".to_owned()), "{commands:?}");
    for command in commands {
        let help = scratch.run(&format!("{command} --help"));
        let (reference, examples) = help.split_once("\nExample").unwrap_or_else(|| panic!("{command} has no example"));
        let own: Vec<_> = examples.lines().filter(|line| line.contains(&format!("bygones{command} "))).collect();
        let own = if own.is_empty() { vec![examples] } else { own };
        assert!(own[0].contains(&format!("bygones{command}")), "{command}: {examples}");
        let flags = own.iter().flat_map(|line| line.split_whitespace()).filter(|word| word.starts_with("--"));
        for flag in flags.filter(|_| !reference.contains("Commands:")) {
            assert!(reference.contains(flag.split('=').next().unwrap()), "{command} does not take {flag}");
        }
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::new().run(&format!("completions {shell}"));
        assert!(script.contains("generate") && script.contains("why-not"), "{shell}");
    }
}

#[test]
fn only_a_terminal_that_allows_it_gets_colour() {
    let scratch = Scratch::new();
    let is_styled = |arguments: &str, variables: &[(&str, &str)]| {
        let mut command = scratch.command(arguments);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().copied());
        let output = command.output().unwrap();
        [output.stdout, output.stderr].concat().iter().any(|byte| b"\x1b\r".contains(byte))
    };
    for arguments in ["--help", "generat", "generate revenge --budget 20 --cast 2", "list"] {
        assert!(!is_styled(arguments, &[]), "{arguments}");
    }
    assert!(is_styled("--help", &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_styled("--help", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
