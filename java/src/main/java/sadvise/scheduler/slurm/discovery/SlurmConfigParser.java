package sadvise.scheduler.slurm.discovery;

import java.time.Duration;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.AccountingConfig.PageCache;
import sadvise.cluster.BillingWeights;
import sadvise.cluster.SchedulingConfig;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** What {@code scontrol show config} says of scheduling and accounting. */
public final class SlurmConfigParser {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})(?:\\.(\\d{1,2}))?");
    private static final int CACHE_IN_CGROUP_V2 = 23_11_00;
    private static final int PEAK_COUNTERS = 24_11_00;
    private static final int NO_FILE_CACHE = 25_11_01;

    private SlurmConfigParser() {}

    static SchedulingConfig scheduling(ScontrolFields config, @Nullable Set<String> gres) {
        return new SchedulingConfig(
                config.memoryPolicy(),
                !config.has("SelectTypeParameters") || config.mentions("SelectTypeParameters", "memory"),
                config.mentions("SelectType", "linear"),
                SlurmValues.count(config.text("MaxArraySize")),
                config.cpuPolicy(),
                gres,
                version(config.text("SLURM_VERSION")),
                billing(config));
    }

    /** Under priority/basic, scontrol does not show the flags. */
    private static BillingWeights.Formula billing(ScontrolFields config) {
        if (!config.has("PriorityFlags")) {
            return BillingWeights.Formula.UNKNOWN;
        }
        Set<String> flags = config.list("PriorityFlags");
        return flags.contains("MAX_TRES_GRES")
                ? BillingWeights.Formula.MAX_TRES_GRES
                : flags.contains("MAX_TRES") ? BillingWeights.Formula.MAX_TRES : BillingWeights.Formula.SUM;
    }

    static AccountingConfig accounting(ScontrolFields config) {
        if (!config.has("JobAcctGatherType")) {
            return AccountingConfig.UNKNOWN;
        }
        boolean stored = !config.has("AccountingStorageType") || config.mentions("AccountingStorageType", "slurmdbd");
        boolean cgroup = config.mentions("JobAcctGatherType", "cgroup");
        boolean gathers = cgroup || config.mentions("JobAcctGatherType", "linux");
        int version = version(config.text("SLURM_VERSION"));
        PageCache cache = !gathers ? PageCache.UNKNOWN : cgroup ? cgroupCache(config, version) : PageCache.NOT_COUNTED;
        // Under cgroup v2 the counter needs kernel 5.19, which the configuration does not show.
        boolean spikes =
                cache == PageCache.COUNTED && version >= PEAK_COUNTERS && config.mentions("CgroupPlugin", "v1");
        return new AccountingConfig(stored, gathers, interval(config.text("JobAcctGatherFrequency")), cache, spikes);
    }

    private static PageCache cgroupCache(ScontrolFields config, int version) {
        if (version == 0) {
            return PageCache.UNKNOWN;
        }
        boolean v1 = config.mentions("CgroupPlugin", "v1");
        if (version < CACHE_IN_CGROUP_V2
                || (!v1 && version >= NO_FILE_CACHE && config.mentions("JobAcctGatherParams", "no_file_cache"))) {
            return PageCache.NOT_COUNTED;
        }
        if (version >= PEAK_COUNTERS || config.mentions("CgroupPlugin", "v2")) {
            return PageCache.COUNTED;
        }
        return v1 ? PageCache.NOT_COUNTED : PageCache.UNKNOWN;
    }

    /** Reads {@code 30} or {@code task=30,energy=60}. Zero turns sampling off. */
    private static @Nullable Duration interval(String text) {
        Integer seconds = SlurmValues.count(text.contains("=") ? new TresList(text).get("task") : text);
        return seconds == null || seconds == 0 ? null : Duration.ofSeconds(seconds);
    }

    /** A release as one number, such as 220508 for 22.05.8; 0 for any other text. */
    public static int version(String text) {
        Matcher match = VERSION.matcher(text);
        return match.lookingAt()
                ? Integer.parseInt(match.group(1)) * 1_00_00
                        + Integer.parseInt(match.group(2)) * 1_00
                        + (match.group(3) == null ? 0 : Integer.parseInt(match.group(3)))
                : 0;
    }
}
