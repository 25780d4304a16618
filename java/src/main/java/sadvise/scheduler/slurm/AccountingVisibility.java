package sadvise.scheduler.slurm;

import java.util.List;
import java.util.regex.Pattern;

/** Whether accounting shows a Unix account everyone's jobs. Where it does not, sacct leaves them out without a word. */
public enum AccountingVisibility {
    /** No job is hidden from anyone. */
    OPEN,
    /** Jobs are private, and the account may see them all. */
    PRIVILEGED,
    /** Jobs are private, and the account is an ordinary Slurm user. */
    HIDDEN,
    /** Jobs are private, and the account is no Slurm user at all. */
    HIDDEN_FROM_STRANGER,
    /** Users are private too, so whoever asks cannot see the account's level. */
    UNKNOWN;

    private static final Pattern SETTING = Pattern.compile("(?m)^(PrivateData|SlurmUser) *= *(\\S*)");

    public static AccountingVisibility of(SlurmCommands slurm, String account) throws SlurmException {
        // It is slurmdbd.conf's PrivateData that hides jobs from sacct, and sacctmgr prints that after slurm.conf's.
        String config = slurm.run(List.of("sacctmgr", "show", "config"));
        String database = config.substring(Math.max(0, config.indexOf("SlurmDBD configuration")));
        String hidden = setting(database, "PrivateData");
        if (!hidden.contains("jobs")) {
            return OPEN;
        }
        if (account.equals("root") || setting(database, "SlurmUser").startsWith(account + "(")) {
            return PRIVILEGED;
        }
        String level = slurm.run(List.of(
                        "sacctmgr",
                        "--noheader",
                        "--parsable2",
                        "show",
                        "user",
                        "name=" + account,
                        "format=AdminLevel"))
                .strip();
        if (!level.isEmpty()) {
            return level.matches("Operator|Administrator") ? PRIVILEGED : HIDDEN;
        }
        return hidden.contains("users") && !List.of("root", account).contains(System.getProperty("user.name"))
                ? UNKNOWN
                : HIDDEN_FROM_STRANGER;
    }

    public boolean hidesJobs() {
        return this == HIDDEN || this == HIDDEN_FROM_STRANGER;
    }

    private static String setting(String config, String name) {
        return SETTING.matcher(config)
                .results()
                .filter(match -> match.group(1).equals(name))
                .map(match -> match.group(2))
                .findFirst()
                .orElse("");
    }
}
