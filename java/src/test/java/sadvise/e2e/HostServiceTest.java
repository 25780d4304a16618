package sadvise.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static sadvise.e2e.ScriptedSite.ADVICE;
import static sadvise.e2e.ScriptedSite.as;

import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.bridge.HostClient;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.lab.Alone;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Result;
import sadvise.lab.Shell;

/** The site's service, with callers that misbehave, and shims that meet something else at its socket. Needs root. */
@Alone
class HostServiceTest {
    private static final Duration AMPLE = Duration.ofSeconds(30);
    private static final int OTHER_UID = 65534;
    /** A query with no fields, in Perl. */
    private static final String QUERY = "\"SV\\1\\3\\0\\0\\0\\0\"";

    private final ScriptedSite site = new ScriptedSite(PrivateSlurm.shared());
    private final Login login = site.login;
    private final Path socket = site.configureService("");
    private final String connect = "IO::Socket::UNIX->new(Peer => '" + socket + "')";

    @AfterEach
    void close() {
        site.close();
    }

    @Test
    void servesEachUserByTheKernelsUidAndClosesOnSigterm() throws Exception {
        login.set("JAVA_TOOL_OPTIONS", "-Xmx1k");
        Process service = site.startService();
        assertThat(site.heard("opened"))
                .singleElement()
                .asString()
                .contains("service=true, siteConfig=" + site.path("site.toml"));
        assertThat(HostClient.call(socket, new HostRequest.Query("inbox"), AMPLE, "root"::equals))
                .isEqualTo(new HostReply.Answer("0 asked inbox"));
        assertThat(queryAs(OTHER_UID, socket.toString())).endsWith(OTHER_UID + " asked");

        Result second = login.run("install/bin/sadvised --service --config site.toml");
        assertThat(second.status()).isEqualTo(1);
        assertThat(second.err()).contains("another sadvised is serving there");

        service.destroy();
        assertThat(service.waitFor()).isZero();
        assertThat(site.heard("closed")).hasSize(1);
        assertThat(socket).doesNotExist();
    }

    @Test
    void waitsForALockThatAKilledServiceLeftWithItsChild() {
        login.run("flock " + socket + ".lock sh -c 'touch held; sleep 0.7' &>/dev/null & until [ -e held ]; do :; done")
                .ok();
        site.startService();
        assertThat(queryAs(OTHER_UID, socket.toString())).endsWith(OTHER_UID + " asked");
    }

    @Test
    void withTheServiceDownTheJobGoesInAndNoPersonalHostStarts() {
        site.assertUnadvised("no host answers at " + socket);
        assertThat(login.hosts()).isEmpty();
    }

    @Test
    void aRestartedServiceIsUsedAtOnceAfterAHungOne() {
        Process hung = site.startService();
        login.run("kill -STOP " + hung.pid()).ok();
        site.assertUnadvised("missed the deadline");
        assertThatThrownBy(() -> HostClient.call(socket, new HostRequest.Query(""), Duration.ofMillis(50)))
                .isInstanceOf(SocketTimeoutException.class)
                .hasMessageContaining("within 50 ms");
        hung.destroyForcibly().onExit().join();
        site.assertUnadvised("Connection refused");

        site.start("install/bin/sadvised --service --config site.toml");
        Shell.await("the service has opened", () -> site.heard("opened").size() == 2);
        site.assertAdvised();
    }

    @Test
    void aVerdictThatCannotBeDeliveredIsReportedAndNotJudgedAgain() throws IOException {
        site.startService();
        login.write("heard", "");
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.shutdownInput().write(ByteBuffer.wrap(HexFormat.of().parseHex("5356010100000000")));
            Shell.awaitText("Outcome[ticket=ticket-0, choice=UNDELIVERED", () -> site.read("heard"));
        }
        assertThat(site.heard("Submit[")).hasSize(1);
    }

    @Test
    void theExtraWaitOutlastsAStallThatTheDefaultDeadlineDoesNot() {
        long pid = site.startService().pid();
        String stalled = "kill -STOP %d; { sleep 0.6; kill -CONT %1$d; } & ".formatted(pid) + ScriptedSite.SBATCH;
        assertThat(login.run(stalled).err()).contains(ADVICE);
        login.withDefaultDeadline().run("kill -STOP " + pid).ok();
        site.assertUnadvised("missed the deadline");
    }

    @Test
    void aUserWhoStallsOrFloodsDoesNotKeepAnotherWaiting() {
        site.startService();
        site.startPerl(
                as(OTHER_UID),
                "for (1 .. 900) { my $s = " + connect
                        + "; print $s \"SV\\1\"; push @stalled, $s } print 'ready'; sleep");
        site.assertAdvised();
        Shell.await(
                "the stall is logged",
                () -> site.read("service.log").contains("uid " + OTHER_UID + ": you have too many connections open"));

        site.startPerl(
                as(OTHER_UID - 1),
                "print 'ready'; while (1) { my $s = " + connect + " or next; print $s " + QUERY
                        + " x 100; sysread $s, $reply, 99 }");
        for (int i = 0; i < 10; i++) {
            site.assertAdvised();
        }
        assertThat(site.read("service.log").lines()).hasSizeLessThan(5);
    }

    @Test
    void badFramesAreTurnedAwayWithTheirCause() throws IOException {
        site.startService();
        assertThat(replyTo("474554202f204854")).contains("not a frame");
        assertThat(replyTo("5356020300000000")).contains("another version of the protocol");
        assertThat(replyTo("535601037fffffff")).contains("over the size limit");
        assertThat(replyTo("5356010300000005127fffffff")).contains("a field is cut short");
        assertThat(replyTo("5356013000000000")).contains("frames of kind 48 are not calls");
        assertThatThrownBy(() -> HostClient.call(socket, new HostRequest.Query("x".repeat(5 << 20)), AMPLE))
                .hasMessageContaining("over the size limit");
        assertThatThrownBy(() -> HostClient.call(socket, new HostRequest.Query(""), AMPLE, "sadvise"::equals))
                .hasMessageContaining("is run by root, who is not the service_account");
        site.assertAdvised();
    }

    @ParameterizedTest
    @CsvSource({
        "'', closed the connection",
        "67617262616765206761, sent something that is not a frame",
        "5356024100000000, speaks another version of the protocol",
        "53560141ffffffff, sent a frame over the size limit",
        "53560141000000051a00000008, sent a malformed reply",
        "5356014200000000, gave no verdict"
    })
    void aHostThatAnswersGarbageChangesNothing(String hex, String cause) {
        answerAlways("", hex);
        site.assertUnadvised(cause);
    }

    @Test
    void onlyTheConfiguredAccountIsTrusted() {
        String text = HexFormat.of().formatHex(ADVICE.getBytes(UTF_8));
        // The verdict's last field is one that only a later version knows.
        answerAlways(
                as(OTHER_UID), "53560141%08x12%08x%sc800000000".formatted(ADVICE.length() + 10, ADVICE.length(), text));
        site.assertUnadvised("is run by uid " + OTHER_UID + ", which is not the service_account");
        site.configureService("service_account = 'nobody'");
        site.assertAdvised();
        site.configureService("service_account = '" + OTHER_UID + "'");
        site.assertAdvised();
    }

    @Test
    void aPersonalHostServesOnlyItsOwner() {
        login.write("site.toml", "");
        site.assertAdvised();
        String personal =
                login.run("chmod -R a+rwx run && find \"$HOME/run\" -type s").ok();
        assertThat(queryAs(OTHER_UID, personal)).endsWith("this is another user's personal host");
    }

    @Test
    void theCommandLineNamesWhatIsWrong() {
        assertThat(login.run("sadvised --version").ok())
                .matches("sadvised \\d\\S+ \\(protocol 1, built for Slurm \\d+\\.\\d\\d\\)");
        assertThat(login.run("sadvised --help").ok()).contains("--service", "--config FILE");
        assertThat(login.run("sadvised").status()).isEqualTo(2);
        assertThat(login.run("sadvised --service --config none.toml").err())
                .contains("cannot read none.toml: No such file or directory");
        assertThat(login.run(": > empty.toml; sadvised --service --config empty.toml")
                        .err())
                .contains("empty.toml names no socket");
    }

    private String queryAs(int uid, String path) {
        return login.run(as(uid) + " perl -MIO::Socket::UNIX -e "
                        + Shell.quote("$SIG{PIPE} = 'IGNORE'; $s = IO::Socket::UNIX->new(Peer => '" + path
                                + "') or die $!; print $s " + QUERY + "; sysread $s, $reply, 999; print $reply"))
                .ok();
    }

    private String replyTo(String hex) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.write(ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
            InputStream in = Channels.newInputStream(channel);
            return new String(in.readNBytes(ByteBuffer.wrap(in.readNBytes(8)).getInt(4)), UTF_8);
        }
    }

    private void answerAlways(String prefix, String hex) {
        site.startPerl(
                prefix,
                "$l = IO::Socket::UNIX->new(Local => '" + socket
                        + "', Listen => 9) or die $!; print 'ready'; while ($s = $l->accept) { sysread $s, $call, 99999; print $s pack 'H*', '"
                        + hex + "'; close $s }");
    }
}
