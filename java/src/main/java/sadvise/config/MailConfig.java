package sadvise.config;

import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.settings.SettingParsers;

/**
 * The site's {@code [mail]} table. While mail is on, it names either a sendmail program or an SMTP server.
 *
 * @param replyTo may be empty
 * @param domain what follows a user's name in their address
 * @param addresses a file of the users whose address is another
 * @param templates a directory whose templates take the place of the shipped ones
 */
public record MailConfig(
        boolean enabled,
        @Nullable Path sendmail,
        @Nullable Smtp smtp,
        String from,
        String replyTo,
        String domain,
        @Nullable Path addresses,
        @Nullable Path templates,
        int maxPerMinute,
        Weekly digest) {
    public static final MailConfig OFF = new MailConfig(
            false, null, null, "", "", "", null, null, 60, new Weekly(true, DayOfWeek.MONDAY, 8, 200, 1_000, 20));

    private static final String DOMAIN = "[A-Za-z0-9](?:[A-Za-z0-9.-]{0,251}[A-Za-z0-9])?";
    private static final Pattern ADDRESS = Pattern.compile("\\w[\\w.+'-]{0,63}@" + DOMAIN);
    private static final Pattern SERVER = Pattern.compile("(?:(" + DOMAIN + ")|\\[([0-9A-Fa-f:]+)]):(\\d{1,5})");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|::1");

    /** How a connection is encrypted. With TLS, the server's certificate and name are always verified. */
    public enum Tls {
        STARTTLS,
        IMPLICIT,
        NONE
    }

    /**
     * An SMTP server.
     *
     * @param caFile the certificates to trust, in place of Java's
     */
    public record Smtp(
            String host,
            int port,
            Tls tls,
            @Nullable Path caFile,
            String user,
            @Nullable Path passwordFile) {}

    /** When the digest goes out, and the hours that a user's jobs must have left unused in a week, in any one resource. */
    public record Weekly(
            boolean enabled, DayOfWeek day, int hour, int minCpuHours, int minMemoryGibHours, int minGpuHours) {}

    /** Whether a text is one bare address, with nothing that a header, a mail server or sendmail would act on. */
    public static boolean isAddress(String text) {
        return ADDRESS.matcher(text).matches();
    }

    static MailConfig read(TomlTableReader table) {
        boolean enabled = table.get("enabled", SettingParsers::flag, false);
        Path sendmail = table.get("sendmail", TomlTableReader::path);
        Smtp smtp = smtp(table);
        if (enabled && table.text("sendmail").isEmpty() == table.text("smtp").isEmpty()) {
            table.report("enabled", "mail needs either sendmail or smtp, and not both");
        }
        Weekly usual = OFF.digest;
        return new MailConfig(
                enabled,
                sendmail,
                smtp,
                enabled ? table.require("from", MailConfig::address, "") : table.get("from", MailConfig::address, ""),
                table.get("reply_to", MailConfig::address, ""),
                enabled ? table.require("domain", MailConfig::domain, "") : table.get("domain", MailConfig::domain, ""),
                table.get("addresses", TomlTableReader::path),
                table.get("templates", TomlTableReader::path),
                table.get("max_per_minute", SettingParsers::positive, OFF.maxPerMinute),
                new Weekly(
                        table.get("digest", SettingParsers::flag, usual.enabled),
                        table.get("digest_day", SettingParsers.choice(DayOfWeek.class), usual.day),
                        table.get("digest_hour", MailConfig::hour, usual.hour),
                        table.get("min_cpu_hours", SettingParsers::count, usual.minCpuHours),
                        table.get("min_memory_gib_hours", SettingParsers::count, usual.minMemoryGibHours),
                        table.get("min_gpu_hours", SettingParsers::count, usual.minGpuHours)));
    }

    private static @Nullable Smtp smtp(TomlTableReader table) {
        Matcher server = table.get("smtp", MailConfig::server);
        String host = server == null ? "" : Objects.requireNonNullElse(server.group(1), server.group(2));
        String user = table.text("smtp_user");
        Path passwordFile = table.get("smtp_password_file", TomlTableReader::path);
        Path caFile = table.get("smtp_ca_file", TomlTableReader::path);
        boolean plain = LOOPBACK.matcher(host).matches() && passwordFile == null && caFile == null;
        Tls tls = table.get("smtp_tls", SettingParsers.choice(Tls.class), plain ? Tls.NONE : Tls.STARTTLS);
        if (user.isEmpty() != table.text("smtp_password_file").isEmpty()) {
            table.report(
                    user.isEmpty() ? "smtp_password_file" : "smtp_user",
                    "smtp_user and smtp_password_file go together");
        }
        if (passwordFile != null && tls == Tls.NONE) {
            table.report("smtp_tls", "smtp_tls must not be \"none\" with a password, which is sent only over TLS");
        }
        return server == null
                ? null
                : new Smtp(host, Integer.parseInt(server.group(3)), tls, caFile, user, passwordFile);
    }

    private static Matcher server(String text) {
        Matcher server = SERVER.matcher(text);
        if (!server.matches() || Integer.parseInt(server.group(3)) == 0 || Integer.parseInt(server.group(3)) > 65_535) {
            throw new IllegalArgumentException("must be a host and a port, such as \"localhost:25\"");
        }
        return server;
    }

    private static String address(String text) {
        if (!isAddress(text)) {
            throw new IllegalArgumentException("must be one address, such as \"hpc@example.org\"");
        }
        return text;
    }

    private static String domain(String text) {
        if (!text.matches(DOMAIN)) {
            throw new IllegalArgumentException("must be a domain, such as \"example.org\"");
        }
        return text;
    }

    private static int hour(String text) {
        if (!text.matches("1?\\d|2[0-3]")) {
            throw new IllegalArgumentException("must be an hour from 0 to 23");
        }
        return Integer.parseInt(text);
    }
}
