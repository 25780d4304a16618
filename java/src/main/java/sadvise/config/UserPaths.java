package sadvise.config;

import java.nio.file.Path;
import java.util.Map;

/** Where a user's files are, by the XDG base directory rules. */
public record UserPaths(Map<String, String> environment) {
    public Path userConfig() {
        return base("XDG_CONFIG_HOME", ".config").resolve("sadvise/config.toml");
    }

    public Path state() {
        return base("XDG_STATE_HOME", ".local/state").resolve("sadvise");
    }

    private Path base(String variable, String underHome) {
        String set = environment.getOrDefault(variable, "");
        String home = environment.getOrDefault("HOME", "");
        return set.startsWith("/")
                ? Path.of(set)
                : Path.of(home.startsWith("/") ? home : System.getProperty("user.home"), underHome);
    }
}
