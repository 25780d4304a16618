package sadvise.mail;

import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import sadvise.config.MailConfig;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.query.MailContent;
import sadvise.system.TextFile;

/** Turns one mail's content into a message to one user, and hands it over. */
record MailSender(MailConfig config, Clock clock) {
    private static final int MAX_ADDRESSES_BYTES = 8 << 20;

    /** Finds what can be found wrong without sending anything. */
    void check() throws DeliveryException {
        MailTransport.of(config).check();
        listedAddresses();
    }

    /**
     * Gives the address that the mail went to.
     *
     * @param id the same for a second attempt, so that a mail system can drop a duplicate
     */
    String send(String user, MailContent content, String id) throws DeliveryException {
        String to = listedAddresses().getOrDefault(user, user.contains("@") ? user : user + "@" + config.domain());
        if (!MailConfig.isAddress(to)) {
            throw DeliveryException.ofRecipient("this is not a mail address", to);
        }
        try {
            MailTransport.of(config).send(message(to, letter(content), Digest.of(user + id)), config.from(), to);
            return to;
        } catch (MessagingException e) {
            throw DeliveryException.ofRecipient("the message cannot be addressed", String.valueOf(e.getMessage()));
        }
    }

    /** A mistake in a site's template is reported by the check of templates, and must not hold up a notice. */
    private MailTemplates.Letter letter(MailContent content) {
        try {
            return new MailTemplates(config.templates()).render(content);
        } catch (InputException broken) {
            try {
                return MailTemplates.SHIPPED.render(content);
            } catch (InputException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private MimeMessage message(String to, MailTemplates.Letter letter, String id) throws MessagingException {
        MimeMessage message = new MimeMessage(Session.getInstance(new Properties())) {
            @Override
            protected void updateMessageID() throws MessagingException {
                setHeader("Message-ID", "<" + id + ".sadvise@" + config.domain() + ">");
            }
        };
        message.setFrom(new InternetAddress(config.from()));
        message.setRecipient(Message.RecipientType.TO, new InternetAddress(to, true));
        if (!config.replyTo().isEmpty()) {
            message.setHeader("Reply-To", config.replyTo());
        }
        message.setHeader("Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(clock)));
        // Keeps out-of-office replies from coming back.
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setSubject(letter.subject(), "UTF-8");
        message.setText(letter.body(), "UTF-8");
        message.saveChanges();
        return message;
    }

    /** A line with a mistake affects only its own user, whose address is then refused. */
    private Map<String, String> listedAddresses() throws DeliveryException {
        Path file = config.addresses();
        Map<String, String> addresses = new HashMap<>();
        try {
            for (String line : file == null
                    ? List.<String>of()
                    : TextFile.read(file, MAX_ADDRESSES_BYTES).lines().toList()) {
                String[] words = line.replaceAll("^\uFEFF|#.*", "").strip().split("\\s+", 2);
                addresses.put(words[0], words.length == 2 ? words[1] : "");
            }
        } catch (InputException e) {
            throw DeliveryException.ofServer("cannot read the addresses: " + e.getMessage(), "");
        }
        return addresses;
    }
}
