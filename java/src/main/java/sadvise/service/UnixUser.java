package sadvise.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import sadvise.job.InputException;

/** A Unix account, as {@code id} gives it, which takes in LDAP and the like. */
public record UnixUser(String name, Set<String> groups) {
    private static final Pattern NAMED = Pattern.compile("\\d+\\((.+?)\\)(?=,\\d| \\w+=|$)");
    private static final Duration LIMIT = Duration.ofSeconds(10);

    /** Looks up a user by name or uid. */
    public static UnixUser of(String user) throws InputException {
        ProcessBuilder builder = new ProcessBuilder("id", "--", user).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("LC_ALL", "C");
        try {
            Process process = builder.start();
            CompletableFuture.delayedExecutor(LIMIT.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                    .execute(process::destroyForcibly);
            process.getOutputStream().close();
            try (InputStream out = process.getInputStream()) {
                List<String> names = NAMED.matcher(new String(out.readAllBytes(), UTF_8).strip())
                        .results()
                        .map(name -> name.group(1))
                        .toList();
                if (names.isEmpty()) {
                    throw new InputException("there is no user " + user);
                }
                return new UnixUser(names.get(0), Set.copyOf(names.subList(1, names.size())));
            }
        } catch (IOException e) {
            throw new InputException("cannot run id: " + e.getMessage(), e);
        }
    }
}
