package sadvise.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Runs the site's sendmail program, with no shell. */
record SendmailTransport(Path program, Duration timeout) implements MailTransport {
    /** EX_DATAERR, EX_NOUSER and EX_NOHOST of sysexits.h. */
    private static final Set<Integer> REFUSALS = Set.of(65, 67, 68);

    private static final int LONGEST_REPLY = 500;

    @Override
    public void send(MimeMessage message, String from, String to) throws DeliveryException {
        try {
            // With files, a program that stops reading or leaves a child behind blocks nothing.
            Path input = Files.createTempFile("sadvise-mail", null);
            Path output = Files.createTempFile("sadvise-mail", null);
            try {
                ByteArrayOutputStream text = new ByteArrayOutputStream();
                message.writeTo(text);
                Files.writeString(input, text.toString(UTF_8).replace("\r\n", "\n"));
                run(
                        new ProcessBuilder(program.toString(), "-i", "-f", from, "--", to)
                                .redirectInput(input.toFile())
                                .redirectErrorStream(true)
                                .redirectOutput(output.toFile())
                                .start(),
                        output);
            } finally {
                input.toFile().delete();
                output.toFile().delete();
            }
        } catch (IOException | MessagingException e) {
            throw DeliveryException.ofServer("cannot run " + program + ": " + e.getMessage(), "");
        }
    }

    @Override
    public void check() throws DeliveryException {
        if (!Files.isRegularFile(program) || !Files.isExecutable(program)) {
            throw DeliveryException.ofServer(program + " is not a program that the service can run", "");
        }
    }

    private void run(Process process, Path output) throws DeliveryException, IOException {
        try {
            if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                throw DeliveryException.ofServer(
                        program + " did not end within " + timeout.toSeconds() + " s", reply(output));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw DeliveryException.ofServer("the service is stopping", "");
        } finally {
            // Postfix's postdrop tries for ever when it cannot write to its queue.
            List<ProcessHandle> children =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
        }
        int status = process.exitValue();
        if (status != 0) {
            String message = program + " exited with " + status;
            throw REFUSALS.contains(status)
                    ? DeliveryException.ofRecipient(message, reply(output))
                    : DeliveryException.ofServer(message, reply(output));
        }
    }

    private static String reply(Path output) throws IOException {
        try (InputStream in = Files.newInputStream(output)) {
            return new String(in.readNBytes(LONGEST_REPLY), UTF_8);
        }
    }
}
