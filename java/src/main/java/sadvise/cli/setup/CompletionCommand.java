package sadvise.cli.setup;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sadvise.cli.Main;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.render.manual.ShellCompletion;

@Command(
        name = "completion",
        description = "Print the completion script for bash or zsh.",
        footer = {
            "  source <(sadvise completion bash)",
            "  sadvise completion zsh > ~/.zfunc/_sadvise",
            "",
            "\"make install\" and the .deb put both where the shells look."
        })
public final class CompletionCommand extends Subcommand {
    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    ShellCompletion shell = ShellCompletion.BASH;

    @Override
    protected int run(CommandSession session) {
        session.terminal()
                .out()
                .print(shell.script(Main.commandLine(session.terminal(), "").getCommandSpec()));
        return OK;
    }
}
