package sadvise.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.config.MailConfig;
import sadvise.config.SiteConfig;
import sadvise.context.SiteConfigWatcher;
import sadvise.daemon.MailSwitch;
import sadvise.job.InputException;
import sadvise.lab.Examples;
import sadvise.lab.InProcess;
import sadvise.lab.MailServer;
import sadvise.lab.ManualClock;
import sadvise.lab.StoredSite;
import sadvise.render.text.MessageText;
import sadvise.store.sql.SqliteFile;

/** The config, the templates' commands, and what is loaded while mail is off. */
class MailSetupTest {
    @TempDir
    Path directory;

    @Test
    void mailIsOffByDefaultAndInTheShippedConfigs() throws InputException {
        assertThat(SiteConfig.parse("site.toml", "").mail()).isEqualTo(MailConfig.OFF);
        assertThat(SiteConfig.load(Path.of("config/site.toml")).mail().enabled())
                .isFalse();
        assertThat(SiteConfig.load(Path.of("config/gpu-site.toml")).mail().enabled())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        enabled = true                                      | needs either sendmail or smtp
        enabled = true; sendmail = '/s'; smtp = 'h.test:1'  | and not both
        enabled = true; sendmail = '/s'                     | from is missing
        smtp = 'h.test'                                     | smtp must be a host and a port
        smtp = 'h.test:70000'                               | smtp must be a host and a port
        from = 'a@b.test, c@d.test'                         | from must be one address
        domain = '@site.test'                               | domain must be a domain
        smtp_user = 'u'                                     | go together
        smtp_password = 'p'                                 | unknown key "smtp_password"
        smtp_user = 'u'; smtp_password_file = '/p'; smtp_tls = 'none' | sent only over TLS
        digest_hour = 24                                    | from 0 to 23
        """)
    void aMistakeIsNamed(String keys, String message) {
        assertThatThrownBy(() -> SiteConfig.parse("site.toml", "[mail]\n" + keys.replace("; ", "\n")))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"localhost:25, NONE", "[::1]:25, NONE", "relay.test:25, STARTTLS", "127.0.0.1.test:25, STARTTLS"})
    void onlyLoopbackGoesWithoutTlsByDefault(String server, MailConfig.Tls tls) throws InputException {
        assertThat(SiteConfig.parse("site.toml", "mail.smtp = '" + server + "'")
                        .mail()
                        .smtp()
                        .tls())
                .isEqualTo(tls);
    }

    @Test
    void aShippedTemplateCanBeCopiedEditedAndPreviewed() throws IOException {
        InProcess sadvise = InProcess.offline(directory);
        Files.writeString(
                directory.resolve("digest.mustache"),
                sadvise.run("mail", "template", "digest").ok().replace("Hello", "Dear"));
        assertThat(sadvise.run("mail", "preview", "--example", "--templates", directory.toString())
                        .ok())
                .containsSubsequence(
                        "Subject: [example] the guard saved", "Hello ada", "Subject: ", "Dear ada", "unused: 4,712");
        assertThat(sadvise.refusal("mail", "off")).contains("needs the site's service");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Hello                                           | must start with a "Subject: " line
        Subject: s;;{{#notices}}                        | notices
        Subject: s;;{{#notices}}{{txt}}{{/notices}}     | there is no value named "txt"
        Subject: s;;{{> site.toml}}                     | site.toml
        """)
    void aBrokenTemplateIsNamed(String template, String message) throws IOException {
        Path file = Files.writeString(directory.resolve("urgent.mustache"), template.replace(';', '\n'));
        assertThatThrownBy(new MailTemplates(directory)::check)
                .hasMessageStartingWith(file + ": ")
                .hasMessageContaining(message);
    }

    @Test
    void noMailClassIsLoadedUntilMailIsOn() throws Exception {
        Set<String> loaded = ConcurrentHashMap.newKeySet();
        ClassLoader fresh = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!loaded.add(name) && findLoadedClass(name) != null) {
                    return findLoadedClass(name);
                }
                if (!name.startsWith("sadvise.")) {
                    return super.loadClass(name, resolve);
                }
                try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] code = in.readAllBytes();
                    return defineClass(name, code, 0, code.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        @SuppressWarnings("unchecked") // It is a OneRound of another loader.
        Consumer<Path> round = (Consumer<Path>)
                fresh.loadClass(OneRound.class.getName()).getConstructor().newInstance();
        String ofMail = "(sadvise\\.mail\\.(?!MailSetupTest)|jakarta\\.|org\\.eclipse\\.angus\\.).*";
        round.accept(directory);
        assertThat(loaded).contains(MailSwitch.class.getName()).noneMatch(name -> name.matches(ofMail));
        try (MailServer server = new MailServer().start()) {
            Files.writeString(directory.resolve("site.toml"), server.config());
            round.accept(directory);
        }
        assertThat(loaded)
                .filteredOn(name -> name.matches(ofMail))
                .contains("sadvise.mail.Mailer", "jakarta.mail.Session");
    }

    /** What the service does about mail, from its start to its first status. */
    public static final class OneRound implements Consumer<Path> {
        @Override
        public void accept(Path directory) {
            try (StoredSite site = new StoredSite(new SqliteFile(directory), new ManualClock())) {
                SiteConfigWatcher config = new SiteConfigWatcher(directory.resolve("site.toml"), site.services);
                MailSwitch mail = new MailSwitch(site.services, config, Examples::shippedCluster, MessageText::of, "");
                mail.runOnce();
                assertThat(mail.status().isFailing()).isFalse();
            }
        }
    }
}
