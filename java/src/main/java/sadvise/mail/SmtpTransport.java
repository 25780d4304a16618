package sadvise.mail;

import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import sadvise.config.MailConfig;
import sadvise.config.MailConfig.Tls;
import sadvise.system.HostName;
import sadvise.system.TextFile;

/** Talks to the site's SMTP server, with one connection for each mail. */
record SmtpTransport(MailConfig.Smtp server, Duration timeout) implements MailTransport {
    @Override
    public void send(MimeMessage message, String from, String to) throws DeliveryException {
        Transport connection = connect();
        try {
            // The envelope's sender is the message's.
            connection.sendMessage(message, new Address[] {new InternetAddress(to)});
        } catch (MessagingException e) {
            // After the dot, a server judges this message. Before its recipient, it judges the sender.
            boolean refusal = e instanceof SMTPSendFailedException reply
                    ? reply.getCommand().equals(".") && reply.getReturnCode() >= 500
                    : e instanceof SendFailedException;
            throw refusal
                    ? DeliveryException.ofRecipient(name() + " refused it", cause(e))
                    : DeliveryException.ofServer(name() + " does not take mail from " + from, cause(e));
        } finally {
            close(connection);
        }
    }

    @Override
    public void check() throws DeliveryException {
        close(connect());
    }

    private Transport connect() throws DeliveryException {
        Path passwordFile = server.passwordFile();
        try {
            Transport connection = Session.getInstance(settings()).getTransport("smtp");
            connection.connect(
                    server.host(),
                    server.port(),
                    passwordFile == null ? null : server.user(),
                    passwordFile == null ? null : password(passwordFile));
            return connection;
        } catch (AuthenticationFailedException e) {
            // Its reply may quote what it was sent.
            throw DeliveryException.ofServer(name() + " did not accept smtp_user and its password", "");
        } catch (MessagingException e) {
            throw DeliveryException.ofServer("cannot use " + name() + ": " + cause(e), "");
        }
    }

    private Properties settings() throws DeliveryException {
        Properties settings = new Properties();
        for (String wait : new String[] {"connectiontimeout", "timeout", "writetimeout"}) {
            settings.put("mail.smtp." + wait, String.valueOf(timeout.toMillis()));
        }
        settings.put("mail.smtp.localhost", HostName.read());
        settings.put("mail.smtp.auth", String.valueOf(server.passwordFile() != null));
        settings.put("mail.smtp.starttls.enable", String.valueOf(server.tls() == Tls.STARTTLS));
        settings.put("mail.smtp.starttls.required", String.valueOf(server.tls() == Tls.STARTTLS));
        settings.put("mail.smtp.ssl.enable", String.valueOf(server.tls() == Tls.IMPLICIT));
        settings.put("mail.smtp.ssl.checkserveridentity", "true");
        Path caFile = server.caFile();
        if (caFile != null) {
            settings.put("mail.smtp.ssl.socketFactory", trusting(caFile));
            settings.put("mail.smtp.socketFactory.fallback", "false");
        }
        return settings;
    }

    private static String password(Path file) throws DeliveryException {
        try {
            if (Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
                throw DeliveryException.ofServer(
                        "smtp_password_file can be read by all users; run chmod o-r " + file, "");
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw DeliveryException.ofServer("cannot read smtp_password_file " + file + ": " + TextFile.cause(e), "");
        }
    }

    private static SSLSocketFactory trusting(Path caFile) throws DeliveryException {
        try (InputStream in = Files.newInputStream(caFile)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("ca" + trusted.size(), each);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException e) {
            throw DeliveryException.ofServer("cannot read smtp_ca_file " + caFile + ": " + TextFile.cause(e), "");
        } catch (GeneralSecurityException e) {
            throw DeliveryException.ofServer("smtp_ca_file " + caFile + " is not a file of PEM certificates", "");
        }
    }

    private static void close(Transport connection) {
        try {
            connection.close();
        } catch (MessagingException afterTheOutcome) {
            // The server has already taken or refused the mail, and a failure here must not send it again.
        }
    }

    private static String cause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause != null && cause.getMessage() != null
                ? cause(cause)
                : String.valueOf(failure.getMessage()).strip();
    }

    private String name() {
        return "the SMTP server " + server.host() + ":" + server.port();
    }
}
