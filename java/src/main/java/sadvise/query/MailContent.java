package sadvise.query;

import java.util.List;
import sadvise.store.MailTables;

/**
 * What one mail says. Sites' templates use these names, so they are a released format. Control characters are already escaped.
 *
 * @param headline the first sentence of the first notice
 * @param more how many notices were left out; empty for none
 * @param unused in a digest, what all of the user's jobs left unused in the week; may be empty
 */
public record MailContent(
        MailTables.Kind kind,
        String user,
        String cluster,
        String headline,
        List<Item> notices,
        String more,
        String unused) {
    /**
     * One notice.
     *
     * @param text as {@code sadvise inbox} shows it
     * @param unused in a digest, what this job's runs left unused in the week; may be empty
     */
    public record Item(String when, String text, String unused) {}
}
