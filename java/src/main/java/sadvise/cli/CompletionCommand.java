package sadvise.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sadvise.manual.Completion;

@Command(
        name = "completion",
        description = "Print the completion script for bash or zsh.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  source <(sadvise completion bash)",
            "  sadvise completion zsh > ~/.zfunc/_sadvise",
            "",
            "\"make install\" and the .deb put both where the shells look."
        })
final class CompletionCommand extends Subcommand {
    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    Completion shell = Completion.BASH;

    @Override
    int run(Session session) {
        session.terminal()
                .out()
                .print(shell.script(Main.commandLine(session.terminal(), "").getCommandSpec()));
        return FINE;
    }
}
