package sadvise.scheduler.lsf;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.DirectiveFlag;
import sadvise.scheduler.foreign.ForeignAmounts;
import sadvise.scheduler.foreign.Translation;

/** Gathers {@code -n}, {@code -M}, {@code -R} and {@code -gpu}, and then turns them into tasks and memory. */
final class LsfResources {
    private static final Pattern SECTION = Pattern.compile("(?<![\\w])(\\w++)\\s*+\\[([^\\[\\]]*+)]");
    private static final Pattern CORES = Pattern.compile("(?:core|thread)\\((\\d+)\\)");
    private static final Pattern MEMORY_FLOOR = Pattern.compile("\\s*mem\\s*>=?\\s*([\\d.]+[A-Za-z]{0,2})\\s*");
    private static final Memory LEAST_LIKELY = Memory.ofMib(100);

    private final Translation into;
    private final LsfMemory site;
    private final Map<String, DirectiveFlag> given = new HashMap<>();

    LsfResources(Translation into, LsfMemory site) {
        this.into = into;
        this.site = site;
    }

    void add(DirectiveFlag flag) {
        switch (flag.name()) {
            case "R" -> requirement(flag);
            case "gpu" -> gpus(flag);
            default -> given.put(flag.name(), flag);
        }
    }

    private void requirement(DirectiveFlag flag) {
        if (flag.value().contains("{")) {
            into.noEquivalent(
                    flag, "a compound requirement needs a heterogeneous job, or one set of options for all nodes");
            return;
        }
        Matcher section = SECTION.matcher(flag.value());
        while (section.find()) {
            DirectiveFlag whole = new DirectiveFlag(section.group(1), section.group(2), section.group(), flag.line());
            switch (whole.name()) {
                case "rusage", "span" ->
                    Stream.of(whole.value().split("[,:]", -1))
                            .filter(part -> !part.isBlank())
                            .forEach(part -> usage(whole, part));
                case "select" -> select(whole);
                case "affinity" -> affinity(whole);
                default -> into.noEquivalent(whole, "");
            }
        }
        String rest = section.replaceAll(" ").strip();
        if (!rest.isEmpty()) {
            select(new DirectiveFlag("select", rest, "-R " + rest, flag.line()));
        }
    }

    private void usage(DirectiveFlag section, String text) {
        DirectiveFlag bare = section.part(text);
        DirectiveFlag part =
                new DirectiveFlag(bare.name(), bare.value(), section.name() + "[" + bare.written() + "]", bare.line());
        switch (section.name() + " " + part.name()) {
            case "rusage mem", "span ptile" -> given.put(part.name(), part);
            case "rusage ngpus_physical",
                    "rusage ngpus_excl_p",
                    "rusage ngpus_excl_t",
                    "rusage ngpus_shared",
                    "rusage ngpus" -> gpuCount(part);
            case "rusage tmp", "rusage scratch" ->
                into.noEquivalent(part, "if the cluster counts local disk, ask for it with --tmp");
            default -> {
                if (part.written().replace(" ", "").equals("span[hosts=1]")) {
                    given.put("hosts", part);
                } else {
                    into.noEquivalent(
                            part,
                            section.name().equals("span")
                                    ? "see --distribution"
                                    : "the old site defined it; look for a similar --gres or --licenses");
                }
            }
        }
    }

    private void select(DirectiveFlag flag) {
        Matcher floor = MEMORY_FLOOR.matcher(flag.value());
        if (floor.matches()) {
            given.put("floor", flag.withValue(floor.group(1)));
        } else {
            into.noEquivalent(flag, "it picks hosts by the old site's names; look for a similar --constraint");
        }
    }

    private void affinity(DirectiveFlag flag) {
        Matcher cores = CORES.matcher(flag.value());
        if (cores.lookingAt()) {
            given.put("cores", flag.withValue(cores.group(1)));
        }
        if (!cores.matches()) {
            into.noEquivalent(flag, "tasks are bound by srun's --cpu-bind and --distribution");
        }
    }

    private void gpus(DirectiveFlag flag) {
        into.unset("gpus-per-task");
        into.set(flag.line(), "gres", "gpu:1");
        for (DirectiveFlag part : flag.parts(':')) {
            switch (part.name()) {
                case "num" -> gpuCount(part);
                case "gmodel" -> into.noEquivalent(part, "name the cluster's own type in --gres=gpu:TYPE:COUNT");
                case "mode", "j_exclusive", "mps" ->
                    into.noEquivalent(part, "Slurm gives a job GPUs of its own, in the mode that the site set");
                case "-" -> {}
                default -> into.noEquivalent(part, "");
            }
        }
    }

    private void gpuCount(DirectiveFlag flag) {
        Integer count = into.count(flag.withValue(flag.value().replaceFirst("(?:\\.0+)?(?:/task|/host)?$", "")), 0);
        into.unset("gres");
        into.unset("gpus-per-task");
        if (count != null && count > 0) {
            boolean perTask = flag.value().endsWith("/task");
            into.set(flag.line(), perTask ? "gpus-per-task" : "gres", (perTask ? "" : "gpu:") + count);
        }
    }

    /** Sets the options, and gives the forms that the script used. */
    LsfSyntax finish() {
        DirectiveFlag asked = given.get("n");
        if (asked != null && asked.value().matches("\\d+,\\d+")) {
            into.assumed(
                    asked.line(), asked.written() + " gets its least number of slots; Slurm has no range of tasks");
            given.put("n", asked.withValue(asked.value().replaceFirst(",.*", "")));
        }
        int slots = into.setCount(given.get("n"), "ntasks");
        int cores = into.setCount(given.get("cores"), "cpus-per-task");
        int tile = into.setCount(given.get("ptile"), "ntasks-per-node");
        int nodes = into.setCount(given.get("nnodes"), "nodes");
        DirectiveFlag span = given.getOrDefault("hosts", given.get("ptile"));
        if (nodes > 0) {
            into.set(Objects.requireNonNull(given.get("nnodes")).line(), "exclusive", "");
        } else if (span != null && (given.containsKey("hosts") || (tile > 0 && (slots > 0 || asked == null)))) {
            nodes = given.containsKey("hosts") ? 1 : ForeignAmounts.divideUp(Math.max(1, slots), tile);
            into.set(span.line(), "nodes", nodes);
            if (nodes == 1) {
                into.unset("ntasks-per-node");
            }
        }
        if (slots == 0 && into.has("gpus-per-task")) {
            into.set(0, "ntasks", 1);
        }
        return memory(Math.max(1, slots), Math.max(1, cores), nodes);
    }

    /** LSF reserves by {@code rusage} and kills by {@code -M}. Slurm does both by one figure. */
    private LsfSyntax memory(int slots, int cores, int nodes) {
        DirectiveFlag reserving = given.get("mem");
        DirectiveFlag limiting = given.get("M");
        Memory reserved = size(reserving);
        Memory limit = size(limiting);
        DirectiveFlag main = reserved != null ? reserving : limit != null ? limiting : null;
        String suffix = main == null || !main.value().contains("/")
                ? ""
                : main.value().substring(main.value().indexOf('/'));
        boolean perSlot = suffix.isEmpty() ? site.perSlot() : suffix.equals("/task");
        int slotsPerHost = ForeignAmounts.divideUp(slots, Math.max(1, nodes));
        // Where rusage is for each slot, a limit that covers all of a host's slots was meant for them together.
        boolean limitIsWhole = reserved != null
                && limit != null
                && perSlot
                && slotsPerHost > 1
                && !reserved.times(slotsPerHost).exceeds(limit);
        Memory amount = reserved != null ? reserved : limit;
        if (main != null && amount != null) {
            if (reserved != null && limit != null && limiting != null) {
                Memory comparable = limitIsWhole ? ForeignAmounts.share(limit, slotsPerHost) : limit;
                amount = reserved.max(comparable);
                if (comparable.mib() != reserved.mib()) {
                    into.assumed(
                            limiting.line(),
                            "the larger of " + main.written() + " and " + limiting.written()
                                    + " is the job's memory; Slurm reserves and limits by one figure");
                }
            }
            if (perSlot || (suffix.equals("/job") && nodes == 0)) {
                Memory ofSlot = ForeignAmounts.share(amount, perSlot ? 1 : slots);
                into.set(
                        main.line(),
                        "mem-per-cpu",
                        ForeignAmounts.share(ofSlot, cores).option());
            } else {
                Memory ofNode = ForeignAmounts.share(amount, suffix.equals("/job") ? nodes : 1);
                into.set(main.line(), "mem", ofNode.option());
            }
            if (suffix.isEmpty()) {
                into.assumed(
                        0,
                        perSlot
                                ? "LSF's memory is per slot; if it was per host, use --no-lsf-mem-per-slot"
                                : "LSF's memory is per host; if it was per slot, use --lsf-mem-per-slot");
            }
        }
        checkFloor(amount != null && perSlot ? amount.times(slotsPerHost) : amount);
        return new LsfSyntax(
                site,
                perSlot,
                suffix,
                main != null && ForeignAmounts.hasUnit(main.value().replaceFirst("/.*", "")),
                reserving != null || limiting == null,
                limiting != null,
                limitIsWhole,
                given.containsKey("cores"),
                given.containsKey("nnodes"),
                given.containsKey("hosts"));
    }

    /** {@code select[mem>N]} needs no remark if the job asks for that much of each host anyway. */
    private void checkFloor(@Nullable Memory perHost) {
        DirectiveFlag floor = given.get("floor");
        if (floor == null) {
            return;
        }
        Memory least = ForeignAmounts.size(floor.value(), site.unit().bytes());
        if (perHost == null || least == null || least.exceeds(perHost)) {
            into.noEquivalent(floor, "Slurm picks nodes by the memory that --mem asks for");
        }
    }

    private @Nullable Memory size(@Nullable DirectiveFlag flag) {
        if (flag == null) {
            return null;
        }
        String text = flag.value().replaceFirst("/(?:task|host|job)$", "");
        Memory amount = ForeignAmounts.size(text, site.unit().bytes());
        if (amount == null || amount.isZero()) {
            into.unreadable(flag, "a size such as 4000 or 4GB");
            return null;
        }
        if (!ForeignAmounts.hasUnit(text)) {
            into.assumed(
                    0, "LSF's memory is in " + site.unit() + " where no unit is written; if not, use --lsf-mem-unit");
            if (LEAST_LIKELY.exceeds(amount)) {
                into.remark(
                        ConversionRemark.Kind.SUSPECT_UNIT,
                        flag.line(),
                        flag.written() + " is only " + amount + "; if the site counted in larger units than "
                                + site.unit() + ", say so with --lsf-mem-unit");
            }
        }
        return amount;
    }
}
