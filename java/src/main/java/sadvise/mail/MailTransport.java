package sadvise.mail;

import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import sadvise.config.MailConfig;

/** A way to hand mail to the site's mail system. */
interface MailTransport {
    /** For sendmail to end, and for each reply of a server. */
    Duration TIMEOUT = Duration.ofSeconds(15);

    /** Once this returns, the mail system has the message. */
    void send(MimeMessage message, String from, String to) throws DeliveryException;

    /** Finds what can be found wrong without sending anything. */
    void check() throws DeliveryException;

    static MailTransport of(MailConfig config) {
        Path sendmail = config.sendmail();
        return sendmail != null
                ? new SendmailTransport(sendmail, TIMEOUT)
                : new SmtpTransport(Objects.requireNonNull(config.smtp()), TIMEOUT);
    }
}
