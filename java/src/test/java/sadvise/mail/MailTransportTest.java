package sadvise.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.subethamail.smtp.auth.EasyAuthenticationHandlerFactory;
import org.subethamail.smtp.auth.LoginFailedException;
import org.subethamail.smtp.server.SMTPServer;
import sadvise.config.SiteConfig;
import sadvise.job.InputException;
import sadvise.lab.MailServer;
import sadvise.lab.ManualClock;
import sadvise.lab.Shell;
import sadvise.store.MailTables.Kind;

/** TLS and passwords against a real SMTP server, and a sendmail program of the test's own. */
class MailTransportTest {
    private static final String PASSWORD = "correct horse";
    private static final String STORE_PASSWORD = "unimportant";

    @TempDir
    static Path keys;

    @TempDir
    Path directory;

    private final MailServer server = new MailServer();
    private final List<String> passwordsSeen = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void makeCertificates() throws Exception {
        for (String name : List.of("ip:127.0.0.1", "dns:other.test")) {
            String file = name.substring(0, name.indexOf(':'));
            Shell.run(
                            keys,
                            System.getenv(),
                            Shell.quote(Path.of(System.getProperty("java.home"), "bin/keytool"))
                                    + " -genkeypair -keyalg EC -alias server -dname CN=test -ext san=" + name
                                    + " -storepass " + STORE_PASSWORD + " -keystore " + file)
                    .ok();
            byte[] certificate = keyStore(file).getCertificate("server").getEncoded();
            Files.writeString(
                    keys.resolve(file + ".pem"),
                    "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                            + "\n-----END CERTIFICATE-----\n");
        }
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static KeyStore keyStore(String name) throws Exception {
        return KeyStore.getInstance(keys.resolve(name).toFile(), STORE_PASSWORD.toCharArray());
    }

    private void start(String tls, String certificate) throws Exception {
        KeyManagerFactory manager = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        manager.init(keyStore(certificate), STORE_PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(manager.getKeyManagers(), null, null);
        server.start(options -> {
            SMTPServer.Builder asking = options.requireAuth()
                    .authenticationHandlerFactory(new EasyAuthenticationHandlerFactory((user, password, session) -> {
                        passwordsSeen.add(password);
                        if (!password.equals(PASSWORD)) {
                            throw new LoginFailedException("wrong: " + password);
                        }
                    }));
            return switch (tls) {
                case "starttls" -> asking.enableTLS().startTlsSocketFactory(context);
                case "implicit" -> asking.serverSocketFactory(context);
                default -> asking;
            };
        });
    }

    private String login(String password, String tls, String trusted) throws IOException {
        Path file = Files.writeString(directory.resolve("password"), password + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        return server.config() + "smtp_user = \"hpc\"\nsmtp_password_file = \"" + file + "\"\n"
                + (tls.isEmpty() ? "" : "smtp_tls = \"" + tls + "\"\n")
                + (trusted.isEmpty() ? "" : "smtp_ca_file = \"" + keys.resolve(trusted + ".pem") + "\"\n");
    }

    private static void send(String config) throws InputException, DeliveryException {
        new MailSender(SiteConfig.parse("site.toml", config).mail(), new ManualClock())
                .send("ada", MailTemplates.example(Kind.URGENT), "id");
    }

    private static DeliveryException failure(String config) {
        return catchThrowableOfType(DeliveryException.class, () -> send(config));
    }

    @ParameterizedTest
    @ValueSource(strings = {"starttls", "implicit"})
    void logsInOverTlsOnlyToAServerThatItTrusts(String tls) throws Exception {
        start(tls, "ip");
        assertThat(failure(login(PASSWORD, tls, ""))).hasMessageContaining("certification path");
        assertThat(failure(login(PASSWORD, tls, "dns"))).hasMessageContaining("cannot use the SMTP server");
        assertThat(passwordsSeen).isEmpty();
        send(login(PASSWORD, tls, "ip"));
        assertThat(passwordsSeen).containsExactly(PASSWORD);
        assertThat(server.recipients()).containsExactly("ada@site.test");
    }

    @ParameterizedTest
    @ValueSource(strings = {"starttls", "implicit"})
    void aTrustedCertificateOfAnotherNameGetsNoPassword(String tls) throws Exception {
        start(tls, "dns");
        assertThat(failure(login(PASSWORD, tls, "dns"))).hasMessageContaining("127.0.0.1 found");
        assertThat(passwordsSeen).isEmpty();
    }

    @Test
    void aServerWithoutTlsGetsNoPasswordEvenOnLoopback() throws Exception {
        start("none", "ip");
        assertThat(failure(login(PASSWORD, "", ""))).hasMessageContaining("STARTTLS is required");
        assertThat(passwordsSeen).isEmpty();
    }

    @Test
    void aWrongPasswordIsNotRepeatedAndOneThatAllCanReadIsNotUsed() throws Exception {
        start("starttls", "ip");
        String config = login("hunter2", "", "ip");
        assertThat(failure(config).withReply()).endsWith("did not accept smtp_user and its password");
        assertThat(passwordsSeen).contains("hunter2");
        Files.setPosixFilePermissions(directory.resolve("password"), PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(failure(config)).hasMessageContaining("can be read by all users");
    }

    private Path sendmail(String script) throws IOException {
        Path program = Files.writeString(
                directory.resolve("send mail"), "#!/bin/sh\ncd " + Shell.quote(directory) + "\n" + script + "\n");
        return Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }

    private String sendmailConfig(String script) throws IOException {
        return "[mail]\nenabled = true\nfrom = \"hpc@site.test\"\nreply_to = \"help@site.test\"\ndomain = \"site.test\"\nsendmail = \""
                + sendmail(script) + "\"\n";
    }

    @Test
    void sendmailGetsTheAddressAsAnOperandAndTheMessageWithUnixLines() throws Exception {
        send(sendmailConfig("printf '%s\\n' \"$@\" >arguments; cat >message"));
        assertThat(Files.readAllLines(directory.resolve("arguments")))
                .containsExactly("-i", "-f", "hpc@site.test", "--", "ada@site.test");
        assertThat(Files.readString(directory.resolve("message")))
                .doesNotContain("\r")
                .contains("Reply-To: help@site.test\n", "Date: Wed, 10 Mar 2027 12:00:00 GMT\n", "\n\nHello ada,\n");
    }

    @Test
    void sendmailsStatusTellsABadAddressFromABrokenMailSystem() throws IOException {
        DeliveryException unknown = failure(sendmailConfig("echo \"$5: no such user\" >&2; exit 67"));
        assertThat(unknown.isRefusal()).isTrue();
        assertThat(unknown.summary()).doesNotContain("ada@");
        assertThat(unknown.withReply()).endsWith("exited with 67: ada@site.test: no such user");
        String config = sendmailConfig("exit 75");
        assertThat(failure(config).isRefusal()).isFalse();
        Files.delete(directory.resolve("send mail"));
        assertThat(failure(config)).hasMessageStartingWith("cannot run");
    }

    @Test
    void aSendmailThatHangsIsEndedWithItsChildren() throws Exception {
        MailTransport transport =
                new SendmailTransport(sendmail("sleep 600 & echo $! >child; wait"), Duration.ofSeconds(2));
        MimeMessage message = new MimeMessage(Session.getInstance(new Properties()));
        message.setFrom("hpc@site.test");
        message.setText("text");
        assertThat(catchThrowableOfType(
                        DeliveryException.class, () -> transport.send(message, "hpc@site.test", "ada@site.test")))
                .hasMessageEndingWith("did not end within 2 s");
        Path command =
                Path.of("/proc", Files.readString(directory.resolve("child")).strip(), "exe");
        Shell.await("the child has ended", () -> !Files.exists(command));
    }
}
