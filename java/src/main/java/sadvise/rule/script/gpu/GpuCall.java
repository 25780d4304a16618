package sadvise.rule.script.gpu;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.rule.script.ProgramCall;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.Words;

/**
 * A command that does work, with what it says about GPUs.
 *
 * @param options those of the launcher and of the program alike
 * @param visibleDevices the {@code CUDA_VISIBLE_DEVICES} that the script has set for it, if it is sure to hold
 */
record GpuCall(
        ProgramCall call,
        @Nullable TrainingLauncher launcher,
        List<ProgramOption> options,
        @Nullable ShellWord visibleDevices) {
    private static final Set<String> GPU_COUNTS =
            Set.of("num_gpus", "num_gpu", "n_gpus", "n_gpu", "ngpus", "ngpu", "tensor_parallel_size");
    private static final Set<String> DEVICES = Set.of("device", "accelerator");

    int line() {
        return call.command().line();
    }

    /** The last option that satisfies a test. */
    @Nullable
    ProgramOption option(Predicate<ProgramOption> test) {
        for (int i = options.size() - 1; i >= 0; i--) {
            if (test.test(options.get(i))) {
                return options.get(i);
            }
        }
        return null;
    }

    /** The program's own count of GPUs, such as {@code --num_gpus}. */
    @Nullable
    ProgramOption gpuCount() {
        return option(option -> GPU_COUNTS.contains(option.lastName()));
    }

    /** Such as {@code --device cuda:0}. */
    @Nullable
    ProgramOption device() {
        return option(option -> DEVICES.contains(option.lastName()));
    }

    /** The N of {@code --device cuda:N}. */
    @Nullable
    Integer deviceIndex() {
        ProgramOption device = device();
        return device != null && device.text().startsWith("cuda:")
                ? Words.number(device.text().substring("cuda:".length()))
                : null;
    }

    /** Lightning's {@code devices}. Other programs have the word too, so a bare one needs another of its options. */
    @Nullable
    ProgramOption lightningDevices() {
        ProgramOption devices = option(option -> option.lastName().equals("devices"));
        return devices != null
                        && (devices.name().endsWith("trainer.devices")
                                || (devices.name().equals("devices")
                                        && option(option -> option.name().equals("accelerator")
                                                        || option.name().equals("num_nodes")
                                                        || (option.name().equals("strategy")
                                                                && option.text().startsWith("ddp")))
                                                != null))
                ? devices
                : null;
    }

    /** Whether it is told to work on CPUs. */
    boolean avoidsGpus() {
        return option(option -> switch (option.lastName()) {
                    case "cpu", "use_cpu", "no_cuda" -> true;
                    default -> option.text().equals("cpu") || option.text().equals("gloo");
                })
                != null;
    }
}
