package sadvise.cluster;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.BundledText;
import sadvise.job.Memory;
import sadvise.script.text.Words;

/**
 * What is known of a GPU type. Slurm records only its name, which the site chooses.
 *
 * @param memory the least that a GPU of this type has; null when unknown
 * @param memoryIsExact false when the model is made in several sizes, and the name does not say which
 * @param share of a whole card's speed: less than 1 for a MIG slice
 */
public record GpuModel(
        String type, @Nullable Memory memory, boolean memoryIsExact, Generation generation, double share) {
    /** Code that runs on one of NVIDIA's generations may need what an earlier one lacks. */
    public enum Generation {
        UNKNOWN,
        AMD,
        BEFORE_VOLTA,
        VOLTA_OR_TURING,
        AMPERE_OR_LATER
    }

    private static final int SLICES_OF_A_CARD = 7;
    private static final Pattern SLICE = Pattern.compile("(?<![a-z0-9])([1-7])g[._-]\\d{1,3}gb");
    private static final Pattern STATED_SIZE = Pattern.compile("(?<!\\d)(\\d{1,3})gb?(?![a-z0-9.])");

    private record Known(Pattern name, Generation generation, List<Integer> gibibytes) {}

    private static final List<Known> KNOWN = Words.split(BundledText.read("/sadvise/cluster/gpus.txt"), '\n').stream()
            .filter(line -> !line.startsWith("#"))
            .map(Words::split)
            .map(words -> new Known(
                    Pattern.compile(
                            "(?:^|[^a-z0-9]|rtx|gtx|tesla|nvidia|quadro|geforce)(?:" + words.get(0) + ")(?![a-z0-9])"),
                    Generation.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
                    words.stream().skip(2).map(Integer::valueOf).toList()))
            .toList();

    /** The size is the site's word for it, or else one in the name, or else that of the model that the name holds. */
    public static GpuModel of(NodeGroup.Gpus gpus) {
        String name = gpus.type().toLowerCase(Locale.ROOT);
        Known known = KNOWN.stream()
                .filter(each -> each.name.matcher(name).find())
                .findFirst()
                .orElse(null);
        List<Integer> sizes = known == null ? List.of() : known.gibibytes;
        Matcher slice = SLICE.matcher(name);
        boolean isSlice = slice.find();
        Memory stated = gpus.memory() != null ? gpus.memory() : sizeIn(name, sizes);
        // A name such as a100_mig or a100l.3 is some part of the card.
        boolean mayBePart = !isSlice && (name.contains("mig") || name.contains("slice") || name.contains("."));
        return new GpuModel(
                gpus.type(),
                stated != null || sizes.isEmpty() || mayBePart ? stated : Memory.ofGib(sizes.get(0)),
                stated != null || sizes.size() == 1,
                known != null ? known.generation : isSlice ? Generation.AMPERE_OR_LATER : Generation.UNKNOWN,
                isSlice
                        ? Integer.parseInt(slice.group(1)) / (double) SLICES_OF_A_CARD
                        : mayBePart ? 1.0 / SLICES_OF_A_CARD : 1);
    }

    public boolean isSlice() {
        return share < 1;
    }

    /** As in {@code v100-32gb}, or in {@code a100_80} if the model comes in that size. */
    private static @Nullable Memory sizeIn(String name, List<Integer> sizes) {
        return STATED_SIZE
                .matcher(name)
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .reduce((first, last) -> last)
                .or(() -> sizes.stream()
                        .filter(size -> name.endsWith("_" + size) || name.endsWith("-" + size))
                        .findFirst())
                .map(Memory::ofGib)
                .orElse(null);
    }
}
