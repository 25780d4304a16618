package sadvise.rule.script.gpu;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sadvise.rule.script.ProgramCall;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/**
 * A command that starts a training process for each GPU of the node that it runs on.
 *
 * @param options its own, which stand before the program that it starts
 * @param hasHiddenOptions whether more may come from a file or an unknown variable, so that no default can be assumed
 */
record TrainingLauncher(Kind kind, List<ProgramOption> options, boolean hasHiddenOptions) {
    /** The launchers, with the options that count their nodes and processes, and that number a node. */
    enum Kind {
        TORCHRUN("torchrun", "nnodes", "nproc_per_node", "node_rank"),
        ACCELERATE("accelerate", "num_machines", "num_processes", "machine_rank"),
        DEEPSPEED("deepspeed", "num_nodes", "num_gpus", "node_rank"),
        FABRIC("fabric", "num_nodes", "devices", "node_rank");

        private final String label;
        private final String nodes;
        private final String processes;
        private final String rank;

        Kind(String label, String nodes, String processes, String rank) {
            this.label = label;
            this.nodes = nodes;
            this.processes = processes;
            this.rank = rank;
        }
    }

    /** Options that take no value, so that the word after them is the program. */
    private static final Set<String> SWITCHES = Set.copyOf(Words.split("""
            standalone m module no_python run_path use_env multi_gpu cpu use_deepspeed use_fsdp use_megatron_lm
            same_network debug q quiet no_local_rank no_ssh no_ssh_check force_multi bind_cores_to_rank"""));

    /** The launcher that a command runs, or null. */
    static @Nullable TrainingLauncher of(ProgramCall call) {
        List<ShellWord> words = call.arguments();
        String first = words.isEmpty() ? "" : words.get(0).text();
        return switch (call.program()) {
            case "torchrun" -> read(Kind.TORCHRUN, words, 0);
            case "deepspeed" -> read(Kind.DEEPSPEED, words, 0);
            case "accelerate" -> first.equals("launch") ? read(Kind.ACCELERATE, words, 1) : null;
            case "fabric" -> first.equals("run") ? read(Kind.FABRIC, words, 1) : null;
            default -> call.program().startsWith("python") ? ofModule(words) : null;
        };
    }

    private static @Nullable TrainingLauncher ofModule(List<ShellWord> words) {
        for (int i = 0; i + 1 < words.size() && !words.get(i).text().endsWith(".py"); i++) {
            if (words.get(i).text().equals("-m")) {
                return switch (words.get(i + 1).text()) {
                    case "torch.distributed.run", "torch.distributed.launch" -> read(Kind.TORCHRUN, words, i + 2);
                    case "accelerate.commands.launch" -> read(Kind.ACCELERATE, words, i + 2);
                    default -> null;
                };
            }
        }
        return null;
    }

    private static TrainingLauncher read(Kind kind, List<ShellWord> words, int from) {
        List<ProgramOption> options = new ArrayList<>();
        boolean hidden = false;
        for (int at = from; at < words.size(); at++) {
            String word = words.get(at).text();
            ProgramOption option = word.startsWith("-") ? ProgramOption.at(words, at) : null;
            if (option != null) {
                options.add(option);
                hidden |= option.name().startsWith("config");
                if (word.indexOf('=') < 0 && option.value() != null && !SWITCHES.contains(option.name())) {
                    at++;
                }
            } else if (!words.get(at).isKnown() && !word.endsWith(".py")) {
                hidden = true;
            } else if (kind != Kind.FABRIC) {
                // Fabric alone also takes its options after the program.
                break;
            }
        }
        return new TrainingLauncher(kind, options, hidden);
    }

    String label() {
        return kind.label;
    }

    @Nullable
    ProgramOption nodes() {
        return last(kind.nodes, "nnode");
    }

    /** Of each node, except that accelerate counts those of all nodes. */
    @Nullable
    ProgramOption processes() {
        return last(kind.processes, "nproc", "nproc_per", "num_accelerators");
    }

    @Nullable
    ProgramOption nodeRank() {
        return last(kind.rank);
    }

    /** Where the nodes are told to meet. */
    @Nullable
    ProgramOption meetingAddress() {
        return has("rdzv_endpoint") ? last("rdzv_endpoint") : last("master_addr", "main_process_ip", "main_address");
    }

    boolean has(String... names) {
        return last(names) != null;
    }

    /** Whether the nodes find each other and take their ranks by themselves. */
    boolean assignsRanks() {
        ProgramOption backend = last("rdzv_backend");
        return backend != null && !backend.text().equals("static");
    }

    /** Whether it may log in to the other nodes by itself, as deepspeed does with a host file. */
    boolean mayReachOtherNodes() {
        return switch (kind) {
            case TORCHRUN, FABRIC -> false;
            case DEEPSPEED -> hasHiddenOptions || has("hostfile", "h", "launcher");
            case ACCELERATE ->
                has("deepspeed_hostfile", "mpirun_hostfile", "use_deepspeed")
                        || (!has("multi_gpu", "machine_rank") && (hasHiddenOptions || nodes() == null));
        };
    }

    private @Nullable ProgramOption last(String... names) {
        for (int i = options.size() - 1; i >= 0; i--) {
            if (Arrays.asList(names).contains(options.get(i).name())) {
                return options.get(i);
            }
        }
        return null;
    }
}
