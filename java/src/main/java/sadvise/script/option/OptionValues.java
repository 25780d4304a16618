package sadvise.script.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.GpuRequest;
import sadvise.job.Memory;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;
import sadvise.script.text.Words;

/** Reads and checks the values of options. What cannot be read is null. */
final class OptionValues {
    private static final Pattern INTEGER = Pattern.compile("\\s*\\+?0*(\\d{1,9})");
    private static final Pattern NODE_COUNT = Pattern.compile("\\s*\\+?(\\d{1,9})([kKmM]?)");
    private static final Pattern GPUS = Pattern.compile("(?:([^:=]+)[:=])?(\\d{1,9})");
    private static final Pattern FRACTION = Pattern.compile("\\d+\\.\\d+");
    private static final Pattern SAFE_TO_QUOTE = Pattern.compile("[=-]?\\d[\\d.:,%-]{0,15} ?[A-Za-z]{0,5}");
    private static final Pattern SIGNAL = Pattern.compile(
            "(?i)(?:[RB]{1,2}:)?(?:\\d+|(?:SIG)?(?:HUP|INT|QUIT|ABRT|KILL|ALRM|TERM|CHLD|USR[12]|URG|CONT|STOP|TSTP|TTIN|TTOU|XCPU|PIPE))(?:@\\d*)?");
    private static final Pattern MAIL_TYPE = Pattern.compile(
            "(?i)NONE|BEGIN|END|FAIL|REQUEUE|ALL|INVALID_DEPEND|STAGE_OUT|TIME_LIMIT(?:_[985]0)?|ARRAY_TASKS");
    private static final Pattern DISTRIBUTION =
            Pattern.compile("(?i)(?:block|cyclic|fcyclic|arbitrary|hostfile|plane(?:=\\d+)?|pack|nopack|[*:,]){0,8}");

    private OptionValues() {}

    /** The two ends of {@code --nodes}. */
    record NodeRange(int least, int most) {}

    static @Nullable Integer count(String text) {

        Matcher match = INTEGER.matcher(text);
        return match.matches() && !match.group(1).equals("0") ? Integer.valueOf(match.group(1)) : null;
    }

    /** {@code N} or {@code min-max}, and from 23.02 a list of sizes or a range with a step. */
    static @Nullable NodeRange nodes(String text) {
        int least = Integer.MAX_VALUE;
        int most = -1;
        for (String part : Words.split(text, ',')) {
            int dash = part.indexOf('-');
            int step = part.indexOf(':');
            if (step >= 0 && (dash < 0 || step < dash || count(part.substring(step + 1)) == null)) {
                return null;
            }
            int low = nodeCount(dash < 0 ? part : part.substring(0, dash));
            int high = dash < 0 ? low : nodeCount(part.substring(dash + 1, step < 0 ? part.length() : step));
            if (low < 0 || high < low) {
                return null;
            }
            least = Math.min(least, low);
            most = Math.max(most, high);
        }
        return most < 0 ? null : new NodeRange(least, most);
    }

    private static int nodeCount(String text) {
        Matcher match = NODE_COUNT.matcher(text);
        if (!match.matches()) {
            return -1;
        }
        int shift = match.group(2).isEmpty() ? 0 : match.group(2).equalsIgnoreCase("k") ? 10 : 20;
        return (int) Math.min(1 << 30, Long.parseLong(match.group(1)) << shift);
    }

    /** A list of {@code [type:]count}. Several types add up to a request for any type. */
    static @Nullable GpuRequest gpus(GpuRequest.Scope scope, List<String> parts) {
        String type = "";
        long total = 0;
        for (String part : parts) {
            Matcher match = GPUS.matcher(part);
            if (match.matches()) {
                type = match.group(1) == null ? "" : match.group(1);
                total += Integer.parseInt(match.group(2));
            } else if (part.isEmpty() || (Character.isLetterOrDigit(part.charAt(0)) && isGpuType(part))) {
                type = part;
                total++;
            } else {
                return null;
            }
        }
        return new GpuRequest(scope, parts.size() == 1 ? type : "", (int) Math.min(total, 1 << 30));
    }

    /** Slurm 24.11 takes even {@code 1.5} for the name of a type. */
    private static boolean isGpuType(String text) {
        return text.indexOf(':') < 0
                && text.indexOf('$') < 0
                && (text.chars().anyMatch(Character::isLetter) || isFraction(text));
    }

    static boolean isFraction(String text) {
        return FRACTION.matcher(text).matches();
    }

    /** Whether it counts GPUs as in {@code -G 1.5} or {@code --gres=gpu=2}, which 22.05 refuses and 24.11 accepts. */
    static boolean isOddGpuCount(SlurmOption option) {
        if (option.name().equals("gres")) {
            return option.value().startsWith("gpu=")
                    || option.value().contains(",gpu=")
                    || entriesOf("gpu", option.value()).stream().anyMatch(OptionValues::isFraction);
        }
        return option.name().startsWith("gpus")
                && Words.split(option.value(), ',').stream().anyMatch(OptionValues::isFraction);
    }

    /** What follows the name in each entry of a resource list such as {@code gres/gpu:a100:2,cpu=4} that names it. */
    static List<String> entriesOf(String resource, String list) {
        List<String> found = new ArrayList<>();
        for (String part : Words.split(list, ',')) {
            // The accessors write "gres:" up to 23.02, and "gres/" from 23.11.
            String entry = part.startsWith("gres:") || part.startsWith("gres/") ? part.substring(5) : part;
            if (entry.equals(resource)) {
                found.add("");
            } else if (entry.startsWith(resource + ":") || entry.startsWith(resource + "=")) {
                found.add(entry.substring(resource.length() + 1));
            }
        }
        return found;
    }

    /** Why sbatch would refuse the value, or null if it is fine or only the cluster can tell. */
    static @Nullable String whyInvalid(SlurmOption option) {
        String value = option.value();
        String wanted = switch (option.name()) {
            case "mem", "mem-per-cpu", "mem-per-gpu", "tmp" ->
                unless(Memory.parseOption(value).isPresent(), "a whole number with K, M, G or T");
            case "time", "time-min" ->
                unless(TimeLimit.parseOption(value).isPresent() || isNegative(value), "minutes, H:MM:SS or D-HH:MM:SS");
            case "ntasks",
                    "cpus-per-task",
                    "ntasks-per-node",
                    "mincpus",
                    "cpus-per-gpu",
                    "ntasks-per-core",
                    "ntasks-per-socket",
                    "ntasks-per-gpu",
                    "threads-per-core",
                    "cores-per-socket",
                    "sockets-per-node" -> unless(count(value) != null, "a whole number from 1");
            case "nodes" -> unless(nodes(value) != null, "a number of nodes or a range");
            case "array" -> unless(ArrayIndices.parse(value) != null, "indices such as 1-10, 1,3,5 or 0-99%10");
            case "gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task" ->
                unless(gpus(GpuRequest.Scope.JOB, Words.split(value, ',')) != null, "a count or type:count");
            case "gres" -> unless(isGres(value), "gpu:count or gpu:type:count");
            case "exclusive" ->
                unless(
                        List.of("", "exclusive", "oversubscribe", "user", "mcs", "topo", "allocation")
                                .contains(value.toLowerCase(Locale.ROOT)),
                        "no value, user or mcs");
            case "mail-type" ->
                unless(
                        Words.split(value, ',').stream()
                                .anyMatch(type -> MAIL_TYPE.matcher(type).matches()),
                        "BEGIN, END, FAIL, ALL or the like");
            case "signal" -> unless(SIGNAL.matcher(value).matches(), "a signal such as USR1@60");
            case "distribution" -> unless(DISTRIBUTION.matcher(value).matches(), "block, cyclic, plane or arbitrary");
            case "hint" ->
                unless(
                        List.of("compute_bound", "memory_bound", "multithread", "nomultithread", "help")
                                .containsAll(Words.split(value.toLowerCase(Locale.ROOT), ',')),
                        "compute_bound, memory_bound, multithread or nomultithread");
            case "open-mode" -> unless(!value.isEmpty() && "aAtT".indexOf(value.charAt(0)) >= 0, "append or truncate");
            case "kill-on-invalid-dep" ->
                unless(value.equalsIgnoreCase("yes") || value.equalsIgnoreCase("no"), "yes or no");
            case "wait-all-nodes" -> unless(value.equals("0") || value.equals("1"), "0 or 1");
            default -> null;
        };
        if (wanted == null) {
            return null;
        }
        String given = value.indexOf('$') >= 0
                ? ", and sbatch does not expand variables"
                : SAFE_TO_QUOTE.matcher(value).matches() ? ", not " + value : "";
        return "--" + option.name() + " takes " + wanted + given;
    }

    private static boolean isGres(String list) {
        return gpus(GpuRequest.Scope.NODE, entriesOf("gpu", list)) != null
                && Words.split(list, ',').stream()
                        .noneMatch(part -> part.endsWith(":")
                                || (part.startsWith("gpu=") && Words.number(part.substring("gpu=".length())) == null));
    }

    /** A negative time slips through sbatch's check. */
    private static boolean isNegative(String value) {
        return value.startsWith("-") && Words.number(value.substring(1)) != null;
    }

    private static @Nullable String unless(boolean valid, String wanted) {
        return valid ? null : wanted;
    }
}
