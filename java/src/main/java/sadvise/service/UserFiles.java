package sadvise.service;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import sadvise.bridge.Call;
import sadvise.config.ProfileFile;
import sadvise.config.UserConfig;
import sadvise.job.InputException;
import sadvise.rule.profile.Profile;

/** Users' configs and profiles as the shim read them. Parsing TOML is slow, so each text is parsed once. */
final class UserFiles {
    private final Map<Call.FileText, UserConfig> configs = Collections.synchronizedMap(new Recent<>(256));
    private final Map<Call.FileText, Profiles> profiles = Collections.synchronizedMap(new Recent<>(32));

    /** The profiles that could be read, and what is wrong with the others. */
    record Profiles(List<Profile> read, List<String> problems) {}

    UserConfig config(Call.FileText file) {
        String text = file.text();
        if (text == null) {
            return file.problem().isEmpty() ? UserConfig.ABSENT : UserConfig.unreadable(file.path(), file.problem());
        }
        return cached(configs, file, () -> UserConfig.parse(file.path(), text));
    }

    Profiles profiles(List<Call.FileText> files) {
        List<Profiles> each = files.stream()
                .map(file -> cached(profiles, file, () -> profile(file)))
                .toList();
        return new Profiles(
                each.stream().flatMap(one -> one.read.stream()).toList(),
                each.stream().flatMap(one -> one.problems.stream()).toList());
    }

    private static Profiles profile(Call.FileText file) {
        try {
            if (file.text() == null) {
                throw new InputException(
                        file.path() + ": " + (file.problem().isEmpty() ? "no such file" : file.problem()));
            }
            return new Profiles(List.of(ProfileFile.parse(file.path(), file.text())), List.of());
        } catch (InputException e) {
            return new Profiles(
                    List.of(),
                    String.valueOf(e.getMessage())
                            .lines()
                            .limit(1)
                            .map(cause -> cause + " (this profile is ignored)")
                            .toList());
        }
    }

    /** Parses outside the map's lock, so that one user's huge file holds up nobody else. */
    private static <T> T cached(Map<Call.FileText, T> cache, Call.FileText file, Supplier<T> parse) {
        T value = cache.get(file);
        if (value == null) {
            value = parse.get();
            cache.put(file, value);
        }
        return value;
    }
}
