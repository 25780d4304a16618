package sadvise.cli.setup;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine.Command;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.job.InputException;
import sadvise.system.TextFile;
import sadvise.system.terminal.Escapes;

@Command(
        name = "init",
        description = "Write a commented config file. An existing one is never overwritten.",
        footer = "  sadvise init")
public final class InitCommand extends Subcommand {
    @Override
    protected int run(CommandSession session) throws InputException {
        Path file = session.configFile();
        try (InputStream example =
                Objects.requireNonNull(InitCommand.class.getResourceAsStream("/sadvise/config/config.toml"))) {
            Path directory = file.resolveSibling(".").normalize();
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            Files.copy(example, file);
        } catch (IOException e) {
            if (e instanceof FileAlreadyExistsException exists
                    && file.toString().equals(exists.getFile())) {
                session.terminal().println(file + " exists, and was left as it is.");
                return OK;
            }
            throw new InputException(
                    "cannot write " + file + ": "
                            + (e instanceof FileAlreadyExistsException
                                    ? "a file is in the way of its directory"
                                    : TextFile.cause(e)),
                    e);
        }
        session.terminal()
                .out()
                .println(Escapes.text("Wrote " + file + ". Edit it; \"sadvise config\" shows what is in force."));
        return OK;
    }
}
