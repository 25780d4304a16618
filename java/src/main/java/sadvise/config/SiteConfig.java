package sadvise.config;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.User;
import sadvise.policy.Policy;
import sadvise.rule.script.ScriptSettings;
import sadvise.settings.ConfigProblem;
import sadvise.settings.Preferences;
import sadvise.settings.SettingParsers;
import sadvise.settings.SettingValue;
import sadvise.system.TextFile;

/**
 * The site's config file. The shim and the host read the socket, account, Java and personal-host keys themselves too.
 *
 * @param defaults settings for users who have not chosen their own
 * @param admins who may read the audit log and grant overrides, besides root and the service's account
 * @param cluster a file that describes the cluster, in place of asking Slurm
 * @param historyWindow how far back accounting is read
 */
@RecordBuilder
public record SiteConfig(
        Enrollment enrollment,
        boolean personalHost,
        @Nullable Path serviceSocket,
        String serviceAccount,
        Set<String> admins,
        Set<String> adminGroups,
        @Nullable Path javaHome,
        @Nullable Path cluster,
        Duration historyWindow,
        StoreConfig store,
        List<SettingValue> defaults,
        ScriptSettings script,
        Map<String, Memory> gpuMemory,
        GuardConfig guard,
        MailConfig mail,
        WatchConfig watch,
        Policy policy)
        implements SiteConfigBuilder.With {
    public static final Path USUAL_PATH = Path.of("/etc/sadvise/site.toml");
    private static final Duration USUAL_WINDOW = Duration.ofDays(90);
    public static final SiteConfig ABSENT = new SiteConfig(
            Enrollment.EVERYONE,
            true,
            null,
            "",
            Set.of(),
            Set.of(),
            null,
            null,
            USUAL_WINDOW,
            StoreConfig.USUAL,
            List.of(),
            ScriptSettings.DEFAULT,
            Map.of(),
            GuardConfig.OFF,
            MailConfig.OFF,
            WatchConfig.OFF,
            Policy.NONE);

    /** Who gets advice. Limits apply to everyone either way. */
    public enum Enrollment {
        EVERYONE,
        OPT_IN
    }

    /** The config that a text holds. The exception has a line for each problem. */
    public static SiteConfig parse(String source, String text) throws InputException {
        List<ConfigProblem> problems = new ArrayList<>();
        SiteConfig config = TomlTableReader.parse(source, text, problems).read(SiteConfig::read);
        if (!problems.isEmpty()) {
            throw ConfigProblem.failure(problems);
        }
        return config;
    }

    /** Reads a file, which may be absent. */
    public static SiteConfig load(Path file) throws InputException {
        Optional<String> text = TextFile.config(file);
        return text.isEmpty() ? ABSENT : parse(file.toString(), text.get());
    }

    /** Only where the service, its Java and its store are, read even from a file that has other mistakes. */
    public static SiteConfig loadLocations(Path file) {
        try {
            SiteConfig found = TomlTableReader.parse(
                            file.toString(), TextFile.config(file).orElse(""), new ArrayList<>())
                    .read(SiteConfig::read);
            return ABSENT.with()
                    .personalHost(found.personalHost)
                    .serviceSocket(found.serviceSocket)
                    .serviceAccount(found.serviceAccount)
                    .javaHome(found.javaHome)
                    .store(found.store)
                    .build();
        } catch (InputException unreadable) {
            return ABSENT;
        }
    }

    private static SiteConfig read(TomlTableReader table) {

        return new SiteConfig(
                table.get("enrollment", SettingParsers.choice(Enrollment.class), Enrollment.EVERYONE),
                table.get("personal_host", SettingParsers::flag, true),
                table.get("service_socket", TomlTableReader::path),
                table.text("service_account"),
                Set.copyOf(table.words("admins")),
                Set.copyOf(table.words("admin_groups")),
                table.get("java_home", TomlTableReader::path),
                table.get("cluster", TomlTableReader::path),
                table.get("history", SettingParsers::days, USUAL_WINDOW),
                table.table("store", StoreConfig::read),
                table.table("defaults", TomlTableReader::settings),
                table.table("script", ScriptTable::read),
                table.table("gpu_memory", GpuMemoryTable::read),
                table.table("guard", GuardConfig::read),
                table.table("mail", MailConfig::read),
                table.table("watch", WatchConfig::read),
                LimitTables.read(table));
    }

    public boolean isAdmin(User user) {
        return admins.contains(user.name()) || !Collections.disjoint(adminGroups, user.groups());
    }

    /** The settings of a user who has chosen none. */
    public Preferences preferences() {
        return new Preferences(defaults);
    }
}
