package sadvise.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine.Command;
import sadvise.file.TextFile;
import sadvise.job.InputException;
import sadvise.render.Safe;

@Command(
        name = "init",
        description = "Write a commented config file. An existing one is never overwritten.",
        footerHeading = "%nExamples:%n",
        footer = "  sadvise init")
final class InitCommand extends Subcommand {
    @Override
    int run(Session session) throws InputException {
        Path file = session.configFile();
        try (InputStream example =
                Objects.requireNonNull(InitCommand.class.getResourceAsStream("/sadvise/config/config.toml"))) {
            Path folder = file.resolveSibling(".").normalize();
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            Files.copy(example, file);
        } catch (IOException e) {
            if (e instanceof FileAlreadyExistsException exists
                    && file.toString().equals(exists.getFile())) {
                session.terminal().out().println(Safe.text(file + " exists, and was left as it is."));
                return FINE;
            }
            throw new InputException(
                    "cannot write " + file + ": "
                            + (e instanceof FileAlreadyExistsException
                                    ? "a file is in the way of its folder"
                                    : TextFile.cause(e)),
                    e);
        }
        session.terminal()
                .out()
                .println(Safe.text("Wrote " + file + ". Edit it; \"sadvise config\" shows what is in force."));
        return FINE;
    }
}
