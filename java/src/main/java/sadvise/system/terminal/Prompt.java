package sadvise.system.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostRequest;

/** Asks apply, keep or cancel on the controlling terminal, which works when the script is on standard input. */
public final class Prompt {
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final String TERMINAL = "/dev/tty";

    private Prompt() {}

    /** Whether this process is in its terminal's foreground. In the background, reading would stop it. */
    public static boolean isPossible() {
        try {
            String stat = Files.readString(Path.of("/proc/self/stat"));
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return fields[2].equals(fields[5]);
        } catch (IOException e) {
            return false;
        }
    }

    public static HostRequest.Choice ask() {
        try (InputStream in = new FileInputStream(TERMINAL);
                OutputStream out = new FileOutputStream(TERMINAL)) {
            BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
            long end = System.nanoTime() + LIMIT.toNanos();
            while (true) {
                out.write("sadvise: [a]pply, [k]eep your request, or [c]ancel? [k] ".getBytes(UTF_8));
                // A blocked read could not be abandoned, and would swallow the next line typed.
                while (in.available() == 0 && end - System.nanoTime() > 0) {
                    Thread.sleep(50);
                }
                if (in.available() == 0) {
                    out.write("\nsadvise: no answer, so the job goes in unchanged\n".getBytes(UTF_8));
                    return HostRequest.Choice.KEEP;
                }
                HostRequest.Choice choice = choice(Objects.toString(lines.readLine(), ""));
                if (choice != null) {
                    return choice;
                }
            }
        } catch (IOException | InterruptedException e) {
            return HostRequest.Choice.KEEP;
        }
    }

    private static HostRequest.@Nullable Choice choice(String answer) {
        return switch (answer.strip().toLowerCase(Locale.ROOT)) {
            case "a", "apply", "y", "yes" -> HostRequest.Choice.APPLY;
            case "", "k", "keep", "n", "no" -> HostRequest.Choice.KEEP;
            case "c", "cancel" -> HostRequest.Choice.CANCEL;
            default -> null;
        };
    }
}
