package sadvise.watch;

import java.util.Set;
import java.util.TreeSet;
import sadvise.job.InputException;
import sadvise.system.NameService;

/** Why no job may be cancelled for now: it is in doubt which jobs the site wants left alone. */
final class CancellationHold {
    private CancellationHold() {}

    /** Empty if there is no doubt. */
    static String reason(boolean configIsValid, Set<String> exemptGroups) {
        // The edit that was refused may have been an exemption, or meant to turn cancelling off.
        if (!configIsValid) {
            return "no job is cancelled while the site config is invalid";
        }
        // With a misspelt name, or a directory service that is down, its members would seem not to be exempt.
        return new TreeSet<>(exemptGroups)
                .stream()
                        .filter(group -> !exists(group))
                        .findFirst()
                        .map(group ->
                                "no job is cancelled while the exempt group \"" + group + "\" cannot be looked up")
                        .orElse("");
    }

    private static boolean exists(String group) {
        try {
            return NameService.group(group).isPresent();
        } catch (InputException cannotAsk) {
            return false;
        }
    }
}
