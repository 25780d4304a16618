package sadvise.scheduler.slurm.discovery;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.BillingWeights;

/** Reads {@code TRESBillingWeights}, such as {@code CPU=1.0,Mem=0.25G,GRES/gpu=2}. */
final class BillingWeightsParser {
    private static final Pattern WEIGHT = Pattern.compile("([^=]+)=(\\d{1,12}(?:\\.\\d*)?|\\.\\d+)([kmgtp]?)");
    private static final String TYPED_GPU = "gres/gpu:";

    private BillingWeightsParser() {}

    /** Null for no weights, and for any that cannot be read or that weigh what a request does not show, such as licences. */
    static @Nullable BillingWeights parse(String text) {
        double cpu = 0;
        double mib = 0;
        double node = 0;
        double gpu = 0;
        Map<String, Double> typed = new HashMap<>();
        for (String entry : text.toLowerCase(Locale.ROOT).split(",", -1)) {
            Matcher match = WEIGHT.matcher(entry);
            if (!match.matches()) {
                return null;
            }
            String name = match.group(1);
            String unit = match.group(3);
            double weight = Double.parseDouble(match.group(2));
            if (name.equals("mem")) {
                mib = unit.isEmpty() ? weight : weight / Math.pow(1024, "kmgtp".indexOf(unit) - 1);
            } else if (!unit.isEmpty()) {
                return null;
            } else if (name.equals("cpu")) {
                cpu = weight;
            } else if (name.equals("node")) {
                node = weight;
            } else if (name.equals("gres/gpu")) {
                gpu = weight;
            } else if (name.startsWith(TYPED_GPU)) {
                typed.put(name.substring(TYPED_GPU.length()), weight);
            } else if (weight > 0 && !name.startsWith("gres/")) {
                return null;
            }
        }
        return new BillingWeights(cpu, mib, node, gpu, Map.copyOf(typed));
    }
}
