package sadvise.scheduler.slurm;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sadvise.job.User;
import sadvise.scheduler.slurm.text.SlurmValues;

/** The accounts that a user may charge. Unknown parts are empty. */
public record Associations(Set<String> accounts, String defaultAccount, String defaultQos, boolean tiedToPartitions) {
    public static final Associations NONE = new Associations(Set.of(), "", "", false);

    public Associations {
        accounts = Set.copyOf(accounts);
    }

    /** Asks the job database. A user that it does not know, or a cluster without one, has none. */
    public static Associations fetch(SlurmCommands slurm, String userName) throws SlurmException {
        try {
            return parse(slurm.run(List.of(
                    "sacctmgr",
                    "--noheader",
                    "--parsable2",
                    "show",
                    "user",
                    "withassoc",
                    "where",
                    "name=" + userName,
                    "format=DefaultAccount,Account,DefaultQOS,QOS,Partition")));
        } catch (SlurmException e) {
            if (e.kind() == SlurmException.Kind.NO_ACCOUNTING) {
                return NONE;
            }
            throw e;
        }
    }

    /** The name of every account that the caller may see; none on a cluster with no job database. */
    public static List<String> allAccounts(SlurmCommands slurm) throws SlurmException {
        try {
            return slurm.run(List.of("sacctmgr", "--noheader", "--parsable2", "show", "account", "format=Account"))
                    .lines()
                    .toList();
        } catch (SlurmException e) {
            if (e.kind() == SlurmException.Kind.NO_ACCOUNTING) {
                return List.of();
            }
            throw e;
        }
    }

    public User toUser(String name, Set<String> groups) {
        return new User(name, groups, accounts, defaultAccount, defaultQos, tiedToPartitions);
    }

    private static Associations parse(String text) {
        Set<String> accounts = new HashSet<>();
        String defaultAccount = "";
        String defaultQos = "";
        boolean tied = false;
        for (String line : text.lines().toList()) {
            List<String> cells = SlurmValues.split(line, "|");
            if (cells.size() == 5 && !cells.get(1).isEmpty()) {
                accounts.add(cells.get(1));
                defaultAccount = cells.get(0);
                tied |= !cells.get(4).isEmpty();
                if (cells.get(1).equals(defaultAccount)) {
                    defaultQos = qosOf(cells.get(2), SlurmValues.split(cells.get(3), ","));
                }
            }
        }
        return new Associations(accounts, defaultAccount, defaultQos, tied);
    }

    /** With no default of its own, an association gets its only QOS, or else "normal". */
    private static String qosOf(String stated, List<String> allowed) {
        if (!stated.isEmpty()) {
            return stated;
        }
        return allowed.size() == 1 ? allowed.get(0) : allowed.contains("normal") ? "normal" : "";
    }

    /** The commands that give a Unix account Operator level, as a clause. */
    public static String howToMakeOperator(String user) {
        return "run: sacctmgr add user " + user
                + " account=root adminlevel=operator, or if Slurm has that user: sacctmgr modify user " + user
                + " set adminlevel=operator";
    }
}
