package sadvise.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;
import sadvise.query.MailStatus;

/** Whether the service's mail goes out, where the site has turned it on. */
final class MailCheck {
    private MailCheck() {}

    static List<CheckResult> run(Doctor.StoreAccess service, Path installRoot) {
        MailStatus mail;
        try {
            HostStatus status = service.ask(new HostQueries.StatusQuery()).status();
            mail = status == null ? MailStatus.OFF : status.mail();
        } catch (InputException reportedByTheStoreCheck) {
            return List.of();
        }
        if (!mail.on()) {
            return List.of(
                    CheckResult.note(Part.MAIL, "off; [mail] in the site config reaches users who see no terminal"));
        }
        List<CheckResult> found = new ArrayList<>();
        if (mail.isFailing()) {
            found.add(CheckResult.warning(
                    Part.MAIL,
                    "mail is failing: " + mail.problem(),
                    "Nothing is lost meanwhile. \"sadvise mail test\" tries it now, and shows the reply. Under systemd,"
                            + " Postfix's sendmail needs the drop-in "
                            + installRoot.resolve("share/sadvise/postfix-sendmail.conf") + "."));
        } else if (mail.urgentSent() + mail.digestsSent() == 0) {
            found.add(CheckResult.ok(
                    Part.MAIL, "on, with nothing sent since the service started; \"sadvise mail test\" tries it"));
        } else {
            found.add(CheckResult.ok(Part.MAIL, "mail goes out"));
        }
        if (mail.backlog().refused() > 0) {
            found.add(
                    CheckResult.warning(
                            Part.MAIL,
                            "mail is refused for " + Plural.of(mail.backlog().refused(), "user"),
                            "The service's log names them. List each in the file of mail.addresses, or run \"sadvise mail off --user USER\"."));
        }
        return found;
    }
}
