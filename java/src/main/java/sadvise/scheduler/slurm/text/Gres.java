package sadvise.scheduler.slurm.text;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sadvise.cluster.NodeGroup;

/** Generic resources as scontrol and sinfo print them, such as {@code gpu:a40:2(S:0-1),mps:200}. */
public final class Gres {
    private static final Pattern ASIDE = Pattern.compile("\\([^()]*(?:\\)|$)");

    private Gres() {}

    public static Set<String> names(String text) {
        return SlurmValues.split(ASIDE.matcher(text).replaceAll(""), ",").stream()
                .map(entry -> entry.strip().replaceFirst("^gres[:/]", "").replaceFirst("[:=].*", ""))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
    }

    /** Whether the text stops inside brackets, or before its last resource's count. */
    public static boolean isCutShort(String text) {
        String plain = ASIDE.matcher(text).replaceAll("");
        return text.lastIndexOf('(') > text.lastIndexOf(')')
                || (!plain.isEmpty()
                        && !plain.equals("N/A")
                        && SlurmValues.count(
                                        plain.substring(Math.max(plain.lastIndexOf(':'), plain.lastIndexOf('=')) + 1))
                                == null);
    }

    public static List<NodeGroup.Gpus> gpus(String text) {
        Map<String, Integer> byType = new TreeMap<>();
        for (String entry : SlurmValues.split(ASIDE.matcher(text).replaceAll(""), ",")) {
            List<String> parts = SlurmValues.split(
                    entry.strip().replaceFirst("^gres[:/]", "").replace('=', ':'), ":");
            parts.remove("no_consume");
            if (parts.remove(0).equals("gpu")) {
                Integer count = parts.isEmpty() ? null : SlurmValues.count(parts.get(parts.size() - 1));
                String type = parts.size() > (count == null ? 0 : 1) ? parts.get(0) : "";
                byType.merge(type, count == null ? 1 : Math.min(count, 1 << 16), Integer::sum);
            }
        }
        return byType.entrySet().stream()
                .filter(gpus -> gpus.getValue() > 0)
                .map(gpus -> new NodeGroup.Gpus(gpus.getKey(), gpus.getValue()))
                .toList();
    }
}
