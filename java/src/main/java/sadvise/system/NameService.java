package sadvise.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import sadvise.job.InputException;

/** Asks the system about users and groups through its own commands, which take in LDAP and the like. */
public final class NameService {
    private static final Pattern NAMED = Pattern.compile("\\d+\\((.+?)\\)(?=,\\d| \\w+=|$)");
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private NameService() {}

    /** Looks up a user by name or uid. */
    public static UnixUser user(String user) throws InputException {
        List<String> names = NAMED.matcher(output("id", "--", user))
                .results()
                .map(name -> name.group(1))
                .toList();
        if (names.isEmpty()) {
            throw new InputException("there is no user " + user);
        }
        return new UnixUser(names.get(0), Set.copyOf(names.subList(1, names.size())));
    }

    public static Optional<UnixGroup> group(String name) throws InputException {
        String[] fields = output("getent", "--", "group", name).split(":", -1);
        return fields.length != 4
                ? Optional.empty()
                : Optional.of(new UnixGroup(
                        Long.parseLong(fields[2]),
                        Stream.of(fields[3].split(",", -1))
                                .filter(member -> !member.isEmpty())
                                .toList()));
    }

    private static String output(String... command) throws InputException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("LC_ALL", "C");
        try {
            Process process = builder.start();
            CompletableFuture.delayedExecutor(LIMIT.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                    .execute(process::destroyForcibly);
            process.getOutputStream().close();
            try (InputStream out = process.getInputStream()) {
                return new String(out.readAllBytes(), UTF_8).strip();
            }
        } catch (IOException e) {
            throw new InputException("cannot run " + command[0] + ": " + e.getMessage(), e);
        }
    }
}
