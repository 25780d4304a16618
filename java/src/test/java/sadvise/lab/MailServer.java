package sadvise.lab;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.server.SMTPServer;

/** A real SMTP server on loopback, which keeps what it is sent. Until it is started, its port refuses connections. */
public final class MailServer implements AutoCloseable {
    /** One message, for one recipient of its envelope. */
    public record Received(String to, MimeMessage message, String subject, String body) {}

    public final List<Received> received = new CopyOnWriteArrayList<>();

    /** The senders and recipients that it refuses. */
    public final Set<String> refused = ConcurrentHashMap.newKeySet();

    private final Socket reservation = new Socket();
    private final int port;
    private SMTPServer server;

    public MailServer() {
        try {
            reservation.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        port = reservation.getLocalPort();
    }

    public MailServer start() {
        return start(options -> options);
    }

    public MailServer start(UnaryOperator<SMTPServer.Builder> options) {
        server = options.apply(SMTPServer.port(port)
                        .bindAddress(InetAddress.getLoopbackAddress())
                        .hostName("mail.test")
                        .insertReceivedHeaders(false)
                        .messageHandlerFactory(context -> new Handler()))
                .build();
        release();
        server.start();
        return this;
    }

    /** A site config's {@code [mail]} table that sends here. More keys may follow it. */
    public String config() {
        return "[mail]\nenabled = true\nfrom = \"hpc@site.test\"\ndomain = \"site.test\"\nsmtp = \"127.0.0.1:" + port
                + "\"\n";
    }

    public List<String> recipients() {
        return received.stream().map(Received::to).toList();
    }

    public static Received parse(String to, byte[] text) throws IOException {
        try {
            MimeMessage message =
                    new MimeMessage(Session.getInstance(new Properties()), new ByteArrayInputStream(text));
            return new Received(
                    to, message, message.getSubject(), ((String) message.getContent()).replace("\r\n", "\n"));
        } catch (MessagingException e) {
            throw new IOException(e);
        }
    }

    @Override
    public void close() {
        release();
        if (server != null) {
            server.stop();
        }
    }

    private void release() {
        try {
            reservation.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Handler implements MessageHandler {
        private final List<String> recipients = new CopyOnWriteArrayList<>();

        @Override
        public void from(String from) throws RejectException {
            if (refused.contains(from)) {
                throw new RejectException(451, "try later");
            }
        }

        @Override
        public void recipient(String to) throws RejectException {
            if (refused.contains(to)) {
                throw new RejectException(550, "no mailbox " + to);
            }
            recipients.add(to);
        }

        @Override
        public String data(InputStream data) throws IOException {
            byte[] text = data.readAllBytes();
            for (String to : recipients) {
                received.add(parse(to, text));
            }
            return null;
        }

        @Override
        public void done() {}
    }
}
