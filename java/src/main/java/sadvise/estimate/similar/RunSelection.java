package sadvise.estimate.similar;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import sadvise.job.CodeDigest;
import sadvise.script.text.Words;

/**
 * The runs of a family that a submission is judged on. A family is gathered by names, and {@code fig1.sh} and
 * {@code fig2.sh} may be one script for two samples or two programs.
 *
 * @param sameCode false when the runs may have done other work, so that they justify a raise but no cut
 * @param description whose runs they are, to follow "runs of"; empty when they are the job's own
 */
public record RunSelection(Set<JobVersion> versions, boolean sameCode, String description) {
    public static final RunSelection NONE = new RunSelection(Set.of(), true, "");

    /** People number their own scripts too. So names alone show that scripts were generated only when they are many. */
    private static final int FEWEST_NAMES = 10;

    private static final int FEWEST_NAMES_WITH_SAMPLE_IDS = 3;
    private static final Pattern SAMPLE_ID = Pattern.compile("\\d{3}|^[A-Z]+\\d\\d");
    private static final int MOST_NAMED = 3;

    private enum Match {
        SAME,
        DIFFERENT,
        UNKNOWN
    }

    static RunSelection of(JobFamily family, JobIdentity identity, String bodyDigest) {
        boolean showsCommand = identity.kind() == JobIdentity.Kind.COMMAND;
        Set<JobVersion> all = family.versions();
        JobVersion typed = identity.version(bodyDigest);
        List<JobVersion> own = all.stream()
                .filter(version -> showsCommand || version.hasSourceOf(typed))
                .toList();
        List<JobVersion> seen = own.stream().filter(JobVersion::knowsCode).toList();
        // A job that is rebuilt from accounting is taken to be as it was last submitted.
        CodeDigest code = typed.knowsCode() || seen.isEmpty()
                ? typed.code()
                : seen.get(seen.size() - 1).code();
        // Runs from before sadvise was installed are taken to be of the first version that it saw.
        boolean unchanged = seen.isEmpty() || compare(code, seen.get(0).code(), true) == Match.SAME;

        Set<JobVersion> chosen = new LinkedHashSet<>();
        Set<JobVersion> unknown = new LinkedHashSet<>();
        boolean mixed = false;
        for (JobVersion version : all) {
            boolean isOwn = showsCommand || version.hasSourceOf(typed);
            Match match = compare(code, version.code(), isOwn);
            mixed |= match == Match.DIFFERENT;
            if (match == Match.SAME || (match == Match.UNKNOWN && isOwn && unchanged)) {
                chosen.add(version);
            } else if (match == Match.UNKNOWN && !isOwn) {
                unknown.add(version);
            }
        }
        if (!mixed && lookGenerated(unknown, typed)) {
            chosen.addAll(unknown);
        }
        if (chosen.stream().noneMatch(family::hasFinishedRun) && own.stream().anyMatch(family::hasFinishedRun)) {
            return showsCommand ? NONE : new RunSelection(Set.copyOf(own), false, "an earlier version of it");
        }
        // With no script to tell them apart, a kill under a sibling's name is worth a warning.
        if (!typed.knowsCode()
                && typed.script().isEmpty()
                && chosen.stream().noneMatch(family::hasFinishedRun)
                && unknown.stream().anyMatch(family::hasFinishedRun)) {
            return new RunSelection(unknown, false, describe(unknown, typed, family));
        }
        boolean hidden =
                identity.kind() == JobIdentity.Kind.WORKER || code.commands().equals(CodeDigest.HIDDEN);
        return new RunSelection(
                chosen, !hidden, hidden ? "jobs that were started like it" : describe(chosen, typed, family));
    }

    private static Match compare(CodeDigest one, CodeDigest other, boolean sameSource) {
        if (one.text().isEmpty() || other.text().isEmpty()) {
            return Match.UNKNOWN;
        }
        if (!one.commands().isEmpty() && !other.commands().isEmpty()) {
            return one.commands().equals(other.commands()) ? Match.SAME : Match.DIFFERENT;
        }
        return one.text().equals(other.text()) ? Match.SAME : sameSource ? Match.DIFFERENT : Match.UNKNOWN;
    }

    private static boolean lookGenerated(Set<JobVersion> others, JobVersion typed) {
        Set<String> names = new HashSet<>();
        int withIds = 0;
        for (JobVersion other : others) {
            withIds += names.add(other.source()) && differsBySampleId(other, typed) ? 1 : 0;
            if (names.size() >= FEWEST_NAMES || withIds >= FEWEST_NAMES_WITH_SAMPLE_IDS) {
                return true;
            }
        }
        return false;
    }

    private static boolean differsBySampleId(JobVersion other, JobVersion typed) {
        List<String> shared = words(typed.source());
        return words(other.source()).stream()
                .anyMatch(word ->
                        !shared.contains(word) && SAMPLE_ID.matcher(word).find());
    }

    private static List<String> words(String source) {
        return Words.splitAt(source, c -> !Character.isLetterOrDigit(c));
    }

    /** Such as "it, s1.sh and s2.sh", or "s1.sh, s2.sh and 8 more like them". */
    private static String describe(Set<JobVersion> chosen, JobVersion typed, JobFamily family) {
        Set<String> names = new LinkedHashSet<>();
        for (JobVersion version : chosen) {
            if (family.hasFinishedRun(version)) {
                names.add(version.hasSourceOf(typed) ? "it" : shortName(version, typed));
            }
        }
        List<String> all = List.copyOf(names);
        if (all.size() < 2) {
            return all.isEmpty() || names.contains("it") ? "" : all.get(0);
        }
        // The latest are the ones that an estimate starts from.
        return all.size() <= MOST_NAMED
                ? String.join(", ", all.subList(0, all.size() - 1)) + " and " + all.get(all.size() - 1)
                : String.join(", ", all.subList(all.size() - 2, all.size())) + " and " + (all.size() - 2)
                        + " more like them";
    }

    /** A script's path from the last directory that it shares with the submitted one. */
    private static String shortName(JobVersion version, JobVersion typed) {
        String source = version.source();
        int start = 0;
        for (int i = 0; i < Math.min(source.length(), typed.script().length()); i++) {
            if (source.charAt(i) != typed.script().charAt(i)) {
                break;
            }
            start = source.charAt(i) == '/' && i > 0 ? i + 1 : start;
        }
        return source.substring(start);
    }
}
