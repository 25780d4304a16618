package sadvise.scheduler.pbs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.scheduler.foreign.ConversionRemark;
import sadvise.scheduler.foreign.DirectiveFlag;
import sadvise.scheduler.foreign.ForeignAmounts;
import sadvise.scheduler.foreign.ScriptSource;
import sadvise.scheduler.foreign.Translation;
import sadvise.script.text.Words;

/** Gathers a script's {@code -l} resources, and then turns them into nodes, tasks and memory. */
final class PbsResources {
    private static final Set<String> SHAPING = Set.of(
            "select",
            "nodes",
            "place",
            "ncpus",
            "procs",
            "ngpus",
            "gpus",
            "mppwidth",
            "mppnppn",
            "mppdepth",
            "mem",
            "pmem",
            "vmem",
            "pvmem");
    private static final Pattern LAUNCHER = Pattern.compile("\\b(?:mpirun|mpiexec\\w*|aprun|srun|ibrun|charmrun)\\b");

    private final Translation into;
    private final ScriptSource source;
    private final Map<String, DirectiveFlag> given = new LinkedHashMap<>();
    private int nodes = 1;
    private int cpus = 1;
    private boolean nodesKnown = true;

    PbsResources(Translation into, ScriptSource source) {
        this.into = into;
        this.source = source;
    }

    void add(DirectiveFlag resource) {
        String name = resource.name();
        switch (name) {
            case "walltime", "max_walltime" ->
                into.setTime(resource, "time", ForeignAmounts.pbsTime(resource.value()), "HH:MM:SS");
            case "min_walltime" ->
                into.setTime(resource, "time-min", ForeignAmounts.pbsTime(resource.value()), "HH:MM:SS");
            case "qos" -> into.setName(resource, "qos", resource.value());
            case "advres" -> into.setName(resource, "reservation", resource.value());
            case "host" -> into.setName(resource, "nodelist", resource.value());
            case "wd" -> into.set(resource.line(), "chdir", ".");
            default -> {
                if (SHAPING.contains(name)) {
                    given.put(name, resource);
                } else if (resource.written().equalsIgnoreCase("naccesspolicy=singlejob")) {
                    into.set(resource.line(), "exclusive", "");
                } else {
                    into.noEquivalent(resource, hintFor(name));
                }
            }
        }
    }

    /** Sets the options, and gives the forms that the script used. */
    PbsSyntax finish(String arrayFlag) {
        List<String> place = place();
        PbsSyntax.Form form = Stream.of(PbsSyntax.Form.values())
                .filter(one -> given.containsKey(one.resource()))
                .findFirst()
                .orElse(PbsSyntax.Form.NCPUS);
        DirectiveFlag shape = given.remove(form.resource());
        PbsChunks chunks = null;
        if (shape != null && (form == PbsSyntax.Form.SELECT || form == PbsSyntax.Form.NODES)) {
            chunks = chunks(shape, form, place);
        } else if (shape != null) {
            total(shape, form);
        }
        DirectiveFlag gpus = chunks != null && chunks.gpus() > 0 ? null : take("ngpus", "gpus");
        Integer gpuCount = gpus == null ? null : into.count(gpus, 0);
        if (gpus != null && gpuCount != null && gpuCount > 0) {
            boolean oneNode = nodes == 1 && nodesKnown;
            into.set(gpus.line(), oneNode ? "gres" : "gpus", (oneNode ? "gpu:" : "") + gpuCount);
        }
        DirectiveFlag memory = chunks != null && chunks.memory() != null ? null : take("mem", "pmem", "vmem", "pvmem");
        if (memory != null) {
            memory(memory);
        }
        given.values()
                .forEach(left -> into.noEquivalent(
                        left,
                        left.name().endsWith("mem")
                                ? "a Slurm job has one memory limit, which another value sets"
                                : "another resource already sets the job's shape"));
        return new PbsSyntax(
                form,
                chunks,
                memory != null ? memory.name() : form == PbsSyntax.Form.SELECT ? "" : "mem",
                gpus == null ? "" : gpus.name(),
                arrayFlag);
    }

    private List<String> place() {
        DirectiveFlag place = take("place");
        if (place == null) {
            return List.of();
        }
        for (DirectiveFlag part : place.parts(':')) {
            switch (part.name()) {
                case "excl", "exclhost" -> into.set(place.line(), "exclusive", "");
                case "free", "pack", "scatter", "vscatter", "shared" -> {}
                default -> into.noEquivalent(part, "");
            }
        }
        return Words.split(place.value(), ':');
    }

    private @Nullable PbsChunks chunks(DirectiveFlag flag, PbsSyntax.Form form, List<String> place) {
        PbsChunks asked = PbsChunks.parse(flag.value());
        boolean select = form == PbsSyntax.Form.SELECT;
        if (asked == null) {
            into.unreadable(flag, select ? "a form such as select=2:ncpus=8:mem=16gb" : "a form such as nodes=2:ppn=8");
            return null;
        }
        int line = flag.line();
        PbsChunks chunks = place.contains("pack") && asked.count() > 1 ? asked.packed() : asked;
        DirectiveFlag jobCpus = chunks.cpus() == 0 ? take("ncpus") : null;
        Integer total = jobCpus == null ? null : into.count(jobCpus, 1);
        int each = Math.max(
                Math.max(1, chunks.ranks()),
                total == null ? chunks.cpus() : ForeignAmounts.divideUp(total, chunks.count()));
        boolean apart = place.stream().anyMatch(word -> word.endsWith("scatter") || word.startsWith("excl"));
        nodes = chunks.count();
        cpus = nodes * each;
        nodesKnown = !select || apart || nodes == 1 || chunks.cpus() != 1 || chunks.gpus() > 0;
        if (nodesKnown) {
            int tasks =
                    chunks.ranks() > 0 ? chunks.ranks() : select ? tasksOfChunk(each, chunks.threads(), line) : each;
            into.setNodes(line, nodes, tasks);
            threads(line, each, tasks);
        } else {
            into.set(line, "ntasks", cpus);
        }
        if (chunks.memory() != null && isPlausible(flag, chunks.memory())) {
            into.set(line, nodesKnown ? "mem" : "mem-per-cpu", chunks.memory().option());
        }
        if (chunks.gpus() > 0) {
            into.set(line, "gres", "gpu:" + chunks.gpus());
        }
        if (chunks.threads() > 0) {
            into.export("OMP_NUM_THREADS", Integer.toString(chunks.threads()));
        }
        if (!chunks.hosts().isEmpty()) {
            into.setName(flag, "nodelist", String.join(",", chunks.hosts()));
        }
        chunks.others().stream().map(flag::part).forEach(other -> into.noEquivalent(other, hintFor(other.name())));
        if (chunks.uneven()) {
            into.assumed(
                    line,
                    "the parts of " + flag.written()
                            + " differ, so every node gets the largest; a heterogeneous job would be exact");
        } else if (select && nodes > 1 && nodesKnown && !apart) {
            into.assumed(line, "each chunk gets a node of its own");
        }
        if (chunks.cpus() == 0 && chunks.ranks() == 0 && total == null && !into.has("exclusive")) {
            into.assumed(
                    line,
                    "one CPU on each node, as " + flag.name()
                            + " names none; some sites gave whole nodes, which is --exclusive");
        }
        return chunks;
    }

    /** With no {@code mpiprocs} a chunk is one process, but a launcher under Slurm starts no more ranks than there are tasks. */
    private int tasksOfChunk(int chunkCpus, int threads, int line) {
        if (chunkCpus == 1 || !source.mentions(LAUNCHER)) {
            return 1;
        }
        into.assumed(line, "the CPUs are for MPI ranks, as the script has a launcher and no mpiprocs");
        return Math.max(1, chunkCpus / Math.max(1, threads));
    }

    private void threads(int line, int nodeCpus, int tasks) {
        if (nodeCpus / tasks > 1) {
            into.set(line, "cpus-per-task", nodeCpus / tasks);
        }
        if (nodeCpus % tasks != 0) {
            into.set(line, "mincpus", nodeCpus);
        }
    }

    /** The forms that count the CPUs of the whole job. */
    private void total(DirectiveFlag flag, PbsSyntax.Form form) {
        Integer count = into.count(flag, 1);
        if (count == null) {
            return;
        }
        cpus = count;
        nodesKnown = count == 1 || (form == PbsSyntax.Form.NCPUS && tasksOfChunk(count, 0, flag.line()) == 1);
        if (nodesKnown) {
            into.setNodes(flag.line(), 1, 1);
            threads(flag.line(), count, 1);
        } else {
            into.set(flag.line(), "ntasks", count);
        }
        if (form == PbsSyntax.Form.MPPWIDTH) {
            into.setCount(take("mppnppn"), "ntasks-per-node");
            into.setCount(take("mppdepth"), "cpus-per-task");
        }
    }

    /** Outside a chunk, {@code mem} is for the whole job and {@code pmem} for each process. */
    private void memory(DirectiveFlag flag) {
        Memory amount = ForeignAmounts.size(flag.value(), 1);
        if (amount == null) {
            into.unreadable(flag, "a size such as 4gb");
            return;
        }
        if (!isPlausible(flag, amount)) {
            return;
        }
        if (flag.name().endsWith("vmem")) {
            into.assumed(
                    flag.line(),
                    flag.name() + " is the memory that the job needs; Slurm limits real memory, not virtual");
        }
        if (flag.name().startsWith("p")) {
            into.set(flag.line(), "mem-per-cpu", amount.option());
        } else {
            into.set(
                    flag.line(),
                    nodesKnown ? "mem" : "mem-per-cpu",
                    ForeignAmounts.share(amount, nodesKnown ? nodes : cpus).option());
            if (nodes > 1 || !nodesKnown) {
                into.assumed(
                        flag.line(),
                        flag.written() + " is for the whole job, and is shared evenly among its "
                                + (nodesKnown ? "nodes" : "CPUs"));
            }
        }
    }

    /** No job runs in a MiB, and to Slurm zero means all of a node. */
    private boolean isPlausible(DirectiveFlag flag, Memory amount) {
        boolean plausible = amount.exceeds(Memory.ofMib(1));
        if (!plausible) {
            into.remark(
                    ConversionRemark.Kind.SUSPECT_UNIT,
                    flag.line(),
                    flag.written() + " asks for only " + Plural.of(amount.bytes(), "byte")
                            + ", so it is left out; to PBS a number with no unit is bytes");
        }
        return plausible;
    }

    private @Nullable DirectiveFlag take(String... names) {
        return Stream.of(names)
                .filter(given::containsKey)
                .findFirst()
                .map(given::remove)
                .orElse(null);
    }

    private static String hintFor(String resource) {
        return switch (resource) {
            case "cput", "pcput" -> "Slurm limits elapsed time, not CPU time";
            case "vmem", "pvmem" -> "Slurm limits real memory, not virtual";
            case "file", "jobfs", "scratch", "scratch_local" ->
                "if the cluster counts local disk, ask for it with --tmp";
            case "software" -> "if the cluster counts licences, ask for one with --licenses";
            case "gpu_type", "gpu_model" -> "name the cluster's own type in --gres=gpu:TYPE:COUNT";
            case "partition" -> "name the cluster's own with --partition";
            default -> "the old site defined it; look for a similar --constraint or --gres";
        };
    }
}
