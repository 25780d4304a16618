package sadvise.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.ProtocolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import sadvise.job.InputPathSize;
import sadvise.job.SlurmOption;

class WireCodecTest {
    private static HostRequest.Submit submit(List<SlurmOption> resolved, long timeoutMillis) {
        return new HostRequest.Submit(
                "sbatch",
                List.of("sbatch", "", "é.sh"),
                resolved,
                1,
                List.of(),
                "/work",
                Map.of("TERM", "xterm"),
                true,
                false,
                80,
                new HostRequest.FileText("config.toml", null, "Permission denied"),
                List.of(new HostRequest.FileText("é.sh", "", "")),
                List.of(new InputPathSize("folder", -1, false)),
                Duration.ofMillis(timeoutMillis));
    }

    static Stream<HostRequest> calls() {
        return Stream.of(
                submit(List.of(new SlurmOption("mem", "4G")), 250),
                submit(List.of(), 0),
                submit(null, 250),
                new HostRequest.Outcome("t", HostRequest.Choice.CANCEL, ""),
                new HostRequest.Outcome("t", null, "42"),
                new HostRequest.Query("inbox"));
    }

    static Stream<HostReply> replies() {
        return Stream.of(
                new HostReply.Need(List.of("a", "b"), List.of("c")),
                HostReply.Verdict.SILENT,
                new HostReply.Verdict(HostReply.Action.ASK, "text\n", List.of(new SlurmOption("time", "5")), "t"),
                new HostReply.Answer("é"));
    }

    @ParameterizedTest
    @MethodSource("calls")
    void aCallSurvivesTheWire(HostRequest call) throws ProtocolException {
        assertThat(WireCodec.decodeCall(Frame.decode(WireCodec.encode(call)), Duration.ZERO))
                .isEqualTo(call);
    }

    @ParameterizedTest
    @MethodSource("replies")
    void aReplySurvivesTheWire(HostReply reply) throws ProtocolException {
        assertThat(WireCodec.decodeReply(WireCodec.encode(reply))).isEqualTo(reply);
    }

    @Test
    void timeWaitedInTheHostComesOffTheTimeout() throws ProtocolException {
        byte[] frame = WireCodec.encode(submit(null, 250));
        assertThat(WireCodec.decodeCall(Frame.decode(frame), Duration.ofMillis(100)))
                .isEqualTo(submit(null, 150));
        assertThat(WireCodec.decodeCall(Frame.decode(frame), Duration.ofSeconds(1)))
                .isEqualTo(submit(null, 0));
    }

    @Test
    void unknownFieldsAreSkippedAndBadUtf8IsReplaced() throws ProtocolException {
        byte[] frame = HexFormat.of().parseHex("535601030000000d" + "c80000000100" + "120000000268ff");
        assertThat(WireCodec.decodeCall(Frame.decode(frame), Duration.ZERO))
                .isEqualTo(new HostRequest.Query("h\uFFFD"));
    }

    @Test
    void anotherVersionIsNamed() {
        assertThatThrownBy(() -> WireCodec.decodeReply(HexFormat.of().parseHex("5356024100000000")))
                .hasMessage("the other end speaks version 2 of the protocol, not 1");
    }

    @Test
    void aDamagedCallGetsAReplyOrARejectionAndNeverAnException() throws ProtocolException {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        FrameHandler exchange = new FrameHandler(
                new Responder() {
                    @Override
                    public HostReply answer(long uid, HostRequest call) {
                        return HostReply.Verdict.SILENT;
                    }

                    @Override
                    public void close() {}
                },
                new PrintStream(log));
        Random random = new Random(1);
        Set<Integer> kinds = new HashSet<>();
        for (int i = 0; i < 20_000; i++) {
            byte[] frame = WireCodec.encode(submit(List.of(new SlurmOption("mem", "4G")), 250));
            frame[random.nextInt(frame.length)] = (byte) random.nextInt();
            kinds.add(Frame.decode(exchange.answer(0, frame, Duration.ZERO)).kind());
        }
        assertThat(kinds).containsExactlyInAnyOrder(Frame.VERDICT, Frame.REJECTION);
        assertThat(log.toString(UTF_8)).isEmpty();
    }

    @Test
    void tagsAreTheSameInCAndInTheManual() throws IOException {
        String header = Files.readString(Path.of("native/framing/wire.h"));
        String manual = Files.readString(Path.of("docs/protocol.md"));
        for (FieldTag tag : FieldTag.values()) {
            assertThat(header).contains("TAG_" + tag + " = " + tag.number + ",");
            assertThat(manual).contains("`" + tag + "` " + tag.number);
        }
    }
}
