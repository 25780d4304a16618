package sadvise.main;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;
import sadvise.cli.Main;
import sadvise.render.manual.ManPage;
import sadvise.render.manual.ShellCompletion;
import sadvise.system.terminal.Terminal;

/** Writes the man pages and completion scripts into a {@code share} directory. Installing runs it. */
public final class ManualWriter {
    private ManualWriter() {}

    public static void main(String[] arguments) throws IOException {
        Path share = Path.of(arguments[0]);
        CommandSpec root = Main.commandLine(Terminal.ofProcess(), "").getCommandSpec();
        for (ManPage page : ManPage.all(root)) {
            write(share.resolve("man/man1").resolve(page.fileName()), page.text());
        }
        write(share.resolve("bash-completion/completions/sadvise"), ShellCompletion.BASH.script(root));
        write(share.resolve("zsh/site-functions/_sadvise"), ShellCompletion.ZSH.script(root));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.resolveSibling(""));
        Files.writeString(file, text);
    }
}
