package sadvise.e2e;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import sadvise.script.text.Words;

/** A random submission. Most are valid; the rest have one of the faults that real scripts have. */
record GeneratedRequest(String script, List<String> arguments, Map<String, String> environment) {
    static GeneratedRequest of(long seed) {
        return new Generator(new Random(seed * 0x9E3779B97F4A7C15L)).generate();
    }

    /** An option with the ways to write its name, and its variable if it has one. */
    private record Kind(String names, String variable, String valid, String invalid) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(
                    "--time -t",
                    "SBATCH_TIMELIMIT",
                    "5 10:30 90:00 1:02:03 1-2 1-2:3 1-2:3:4 2- 0 UNLIMITED infinite 00:00:61 007",
                    "1h 1.5 1:2: 1:2:3:4 $T 1-2-3"),
            new Kind("--mem", "SBATCH_MEM_PER_NODE", "4G 4g 4GB 1500 1500M 2049K 0 1gb", "1.5G 4GiB 100B 1P $M"),
            new Kind("--mem-per-cpu --mem-per-c", "SBATCH_MEM_PER_CPU", "1G 500 750mb", "0.5G x"),
            new Kind("--nodes -N", "", "1 2 1-2 2-3", "2-1 two 1:ppn=4"),
            new Kind("--ntasks -n", "", "1 2 4 06", "0 4x 1k"),
            new Kind("--ntasks-per-node --tasks-per-node --ntasks-per-n", "", "4 6", "0 x"),
            new Kind("--cpus-per-task -c --cpus-per-t", "", "1 2 3", "0 2.0"),
            new Kind("--job-name -J --job", "SBATCH_JOB_NAME", "a b.c x=1 $NAME", ""),
            new Kind("--partition -p --part", "SBATCH_PARTITION", "all compute all,compute", ""),
            new Kind(
                    "--array -a --arr",
                    "SBATCH_ARRAY_INX",
                    "3 1-4 0-9:3 1,3,3,5 1-6%2 [2-4] 1-3,2-5",
                    "5-1 1..3 1-5:0 1-$N"),
            new Kind("--gres", "SBATCH_GRES", "gpu gpu:2 gpu:a100:3 gpu:a100 none", "gpu:1.5 gpu=2"),
            new Kind("--gpus -G", "SBATCH_GPUS", "1 2 4", "1.5"),
            new Kind("--mail-type", "", "ALL begin,end NONE", "always"),
            new Kind("--output -o --out", "", "%j.log /dev/null", ""));
    private static final List<String> EXTRAS = List.of(
            "--exclusive",
            "--exclusive=user",
            "--exclusive -s",
            "--no-requeue",
            "--ignore-pbs",
            "--signal=B:USR1@60",
            "--gpus=4",
            "--gpus-per-node=a100:2",
            "-n 2 --gpus-per-task=1",
            "--comment 'two words'",
            "--hint=nomultithread",
            "--cpus-per-gpu=2 -G 3",
            "-J \"a#b\"",
            "-J a#b",
            "-J a\\#b");
    private static final List<String> FAULTS = List.of(
            "--cpus=2",
            "--ntask-per-node=2",
            "--workdir=.",
            "\u2013mem=1G",
            "stray",
            "-J 'open",
            "-n=2",
            "--mem = 1G",
            "--hold=yes",
            "-J :a",
            "--mem-per-gpu=1G",
            "--gpus-per-task=1",
            "--exclusive=yes",
            "--mpi=pmix",
            "-z");
    private static final List<String> FOREIGN = List.of(
            "#PBS -l nodes=2:ppn=2",
            "#PBS -l walltime=2:00:00,mem=3gb",
            "#PBS -l select=2:ncpus=8:mpiprocs=4:mem=2gb",
            "#PBS -l pmem=1gb",
            "#PBS -N pbs -j oe -V",
            "#PBS -t 1-3",
            "#PBS -l ncpus=2,mem=1gb",
            "#PBS -P x",
            "#BSUB -W 2:00",
            "#BSUB -n 2,4 -J lsf",
            "#BSUB -M 4000",
            "#BSUB -x",
            "#BSUB -R span[hosts=1]");

    private static final class Generator {
        private final Random random;
        private final List<String> arguments = new ArrayList<>();
        private final Map<String, String> environment = new TreeMap<>();

        Generator(Random random) {
            this.random = random;
        }

        GeneratedRequest generate() {
            StringBuilder script = new StringBuilder(oneIn(60) ? "" : "#!/bin/bash\n");
            for (int i = random.nextInt(6); i >= 0; i--) {
                script.append(line()).append('\n');
            }
            if (oneIn(8)) {
                script.append("#SBATCH hetjob\n")
                        .append(line())
                        .append('\n')
                        .append(line())
                        .append('\n');
            }
            script.append("true\n").append(oneIn(4) ? line() + "\n" : "");
            while (oneIn(3)) {
                arguments.addAll(option(pick(KINDS)));
            }
            if (oneIn(25)) {
                arguments.addAll(List.of(":", "-c", "2"));
            }
            while (oneIn(4)) {
                Kind kind = pick(KINDS);
                if (!kind.variable().isEmpty()) {
                    environment.put(kind.variable(), value(kind));
                }
            }
            return new GeneratedRequest(
                    oneIn(60) ? script.toString().replace("\n", "\r\n") : script.toString(), arguments, environment);
        }

        private String line() {
            if (oneIn(14)) {
                return pick(FOREIGN);
            }
            String options = oneIn(35) ? pick(FAULTS) : oneIn(7) ? pick(EXTRAS) : String.join(" ", option(pick(KINDS)));
            String start = oneIn(8)
                    ? pick(List.of("##SBATCH ", "# SBATCH ", "  #SBATCH ", "\n#SBATCH\t", "#SBATCH"))
                    : "#SBATCH ";
            return start + options + (oneIn(5) ? "  # it's a comment" : "");
        }

        private List<String> option(Kind kind) {
            String name = pick(Words.split(kind.names()));
            return random.nextBoolean()
                    ? List.of(name, value(kind))
                    : List.of(name + (name.length() > 2 ? "=" : "") + value(kind));
        }

        private String value(Kind kind) {
            return pick(Words.split(!kind.invalid().isEmpty() && oneIn(22) ? kind.invalid() : kind.valid()));
        }

        private boolean oneIn(int count) {
            return random.nextInt(count) == 0;
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
