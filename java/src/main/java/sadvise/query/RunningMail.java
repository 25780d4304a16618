package sadvise.query;

import sadvise.job.InputException;

/** The mail of the site's service. */
public interface RunningMail {
    /** The mail that a user's unread entries would make now, whether or not mail is on. */
    MailQueries.Preview preview(String user) throws InputException;

    /** Sends a user a test at once, and gives their address. */
    String sendTest(String user) throws InputException;
}
