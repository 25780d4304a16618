package sadvise.scheduler.pbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Memory;
import sadvise.scheduler.foreign.DirectiveFlag;
import sadvise.scheduler.foreign.ForeignAmounts;
import sadvise.script.text.Words;

/**
 * PBS Pro's {@code select} or Torque's {@code nodes}, as one kind of chunk that can hold each that was asked for.
 *
 * @param cpus 0 when not given, as are {@code ranks}, {@code threads} and {@code gpus}
 * @param hosts the nodes asked for by name
 * @param others the resources and properties that only the old site knew
 * @param uneven whether the chunks differed
 */
record PbsChunks(
        int count,
        int cpus,
        int ranks,
        int threads,
        int gpus,
        @Nullable Memory memory,
        List<String> hosts,
        List<String> others,
        boolean uneven) {
    /** Reads a list such as {@code 2:ncpus=8:mem=4gb+1:ncpus=2} or {@code 2:ppn=8:gpus=1}; null if any number in it is not one. */
    static @Nullable PbsChunks parse(String list) {
        PbsChunks all = null;
        for (String text : Words.split(list, '+')) {
            PbsChunks one = parseOne(text);
            if (one == null) {
                return null;
            }
            all = all == null ? one : all.plus(one);
            if ((long) all.count * Math.max(1, Math.max(all.gpus, Math.max(all.cpus, all.ranks)))
                    > ForeignAmounts.MAX_COUNT) {
                return null;
            }
        }
        return all;
    }

    private static @Nullable PbsChunks parseOne(String text) {
        int count = 1, cpus = 0, ranks = 0, threads = 0, gpus = 0;
        Memory memory = null;
        List<String> hosts = new ArrayList<>();
        List<String> others = new ArrayList<>();
        List<DirectiveFlag> parts = new DirectiveFlag("", text, text, 0).parts(':');
        for (int i = 0; i < parts.size(); i++) {
            DirectiveFlag part = parts.get(i);
            boolean bare = !part.written().contains("=");
            int number = Objects.requireNonNullElse(ForeignAmounts.count(bare ? part.name() : part.value()), -1);
            if (bare && i == 0) {
                // A host's name has a digit or a dot; a word such as NODES is a template's gap.
                boolean host =
                        part.name().matches("[a-zA-Z][\\w.-]*") && part.name().matches(".*[\\d.].*");
                if (host) {
                    hosts.add(part.name());
                } else {
                    count = number;
                }
                continue;
            }
            switch (bare ? "" : part.name()) {
                case "ncpus", "ppn" -> cpus = number;
                case "mpiprocs" -> ranks = number;
                case "ompthreads" -> threads = number;
                case "ngpus", "gpus" -> gpus = number;
                case "host", "vnode" -> hosts.add(part.value());
                case "mem" -> {
                    memory = ForeignAmounts.size(part.value(), 1);
                    if (memory == null) {
                        return null;
                    }
                }
                default -> others.add(part.written());
            }
        }
        return parts.isEmpty()
                        || count < 1
                        || IntStream.of(cpus, ranks, threads, gpus).anyMatch(number -> number < 0)
                ? null
                : new PbsChunks(count, cpus, ranks, threads, gpus, memory, hosts, others, false);
    }

    private PbsChunks plus(PbsChunks next) {
        return new PbsChunks(
                count + next.count,
                Math.max(cpus, next.cpus),
                Math.max(ranks, next.ranks),
                Math.max(threads, next.threads),
                Math.max(gpus, next.gpus),
                memory == null ? next.memory : next.memory == null ? memory : memory.max(next.memory),
                Stream.concat(hosts.stream(), next.hosts.stream()).distinct().toList(),
                Stream.concat(others.stream(), next.others.stream()).distinct().toList(),
                uneven
                        || cpus != next.cpus
                        || ranks != next.ranks
                        || gpus != next.gpus
                        || !Objects.equals(memory, next.memory));
    }

    /** All of them on one node. */
    PbsChunks packed() {
        return new PbsChunks(
                1,
                Math.max(1, cpus) * count,
                Math.max(1, ranks) * count,
                threads,
                gpus * count,
                memory == null ? null : memory.times(count),
                hosts,
                others,
                uneven);
    }
}
