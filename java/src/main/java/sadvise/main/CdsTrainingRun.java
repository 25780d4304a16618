package sadvise.main;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import sadvise.bridge.BridgeClassLoading;
import sadvise.bridge.HostOptions;
import sadvise.cli.Main;
import sadvise.daemon.Daemon;
import sadvise.daemon.WarmUp;
import sadvise.query.HostQueries;
import sadvise.query.QueryJson;
import sadvise.render.text.MessageText;
import sadvise.system.terminal.Terminal;

/**
 * Goes once through a submission and the everyday commands, so that the build can list the classes that they load for
 * the class-data archive. {@code make-archive} runs it in a directory of made-up data.
 */
public final class CdsTrainingRun {
    private CdsTrainingRun() {}

    public static void main(String[] arguments) throws IOException {
        // The second host finds what the first has stored.
        submit();
        submit();
        Terminal terminal = Terminal.ofProcess().silenced();
        for (String command : arguments) {
            Main.run(terminal, command.split(" ", -1));
        }
        QueryJson.toLine(new HostQueries.Forget(""));
    }

    private static void submit() throws IOException {
        HostOptions options = new HostOptions(false, Path.of("site.toml"));
        try (Daemon host = Daemon.start(options, System.getenv(), Clock.systemUTC(), MessageText::of, line -> {})) {
            for (boolean terminal : List.of(true, false)) {
                BridgeClassLoading.answer(host, new UnixSystem().getUid(), WarmUp.call(terminal));
            }
        }
    }
}
