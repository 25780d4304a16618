package sadvise.script.option;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import sadvise.script.text.Spelling;
import sadvise.script.text.Words;

/** The options of one command. In the lists, {@code =} marks a required value and {@code ?} an optional one. */
public final class OptionTable {
    private static final String SHARED = """
            A/account= acctg-freq= bb= bbf= b/begin= D/chdir= cluster= cluster-constraint= M/clusters= comment=
            C/constraint= container= context= contiguous S/core-spec= cores-per-socket= cpu-freq= cpus-per-gpu=
            c/cpus-per-task= deadline= delay-boot= d/dependency= m/distribution= x/exclude= exclusive?
            B/extra-node-info= gid= gpu-bind= gpu-freq= G/gpus= gpus-per-node= gpus-per-socket= gpus-per-task= gres=
            gres-flags= h/help hint= H/hold J/job-name= L/licenses= mail-type= mail-user= mcs-label= mem= mem-bind=
            mem-per-cpu= mem-per-gpu= mincpus= network= nice? k/no-kill? F/nodefile= w/nodelist= N/nodes= n/ntasks=
            ntasks-per-core= ntasks-per-gpu= ntasks-per-node= ntasks-per-socket= ntasks-per-tres= O/overcommit
            s/oversubscribe p/partition= power= prefer= priority= profile= q/qos= Q/quiet reboot reservation= signal=
            sockets-per-node= spread-job switches= tasks-per-node= thread-spec= threads-per-core= t/time= time-min=
            tmp= uid= usage use-min-nodes v/verbose V/version wckey=
            """;
    /** Added from 23.02 on, or by widespread plugins. They yield to the others when a name is abbreviated. */
    private static final String LATER = """
            extra= tres-per-task= container-id= tres-bind= segment= stepmgr resv-ports? oom-kill-step? external
            resources= consolidate-segments spread-segments mem-update= container-type= runtime= requeue?
            container-image= container-mounts= container-workdir= container-name= container-save= container-env=
            container-mount-home no-container-mount-home container-remap-root no-container-remap-root
            container-entrypoint no-container-entrypoint container-writable container-readonly image= volume= module=
            uenv= view= environment= x11? gpu_cmode= ear= mps= disable-perfparanoid disable-turbomode
            """;

    public static final OptionTable SBATCH = new OptionTable(SHARED + """
            a/array= batch= e/error= export= export-file= get-user-env? ignore-pbs i/input= kill-on-invalid-dep=
            no-requeue open-mode= o/output= parsable propagate? requeue? test-only W/wait wait-all-nodes= wrap=
            """, LATER);
    static final OptionTable SALLOC = new OptionTable(
            SHARED + "bell get-user-env? I/immediate? K/kill-command? no-bell no-shell wait-all-nodes= x11?", LATER);
    static final OptionTable SRUN = new OptionTable(SHARED + """
            accel-bind= bcast? bcast-exclude= compress? cpu-bind= cpu_bind= debugger-test X/disable-status epilog=
            e/error= exact export= het-group= I/immediate? i/input= interactive jobid= K/kill-on-bad-exit? l/label mpi=
            msg-timeout= multi-prog Z/no-allocate open-mode= o/output= overlap? pack-group= E/preserve-env prolog=
            propagate? pty? quit-on-interrupt r/relative= resv-ports? send-libs? slurmd-debug= task-epilog=
            task-prolog= test-only T/threads= u/unbuffered W/wait= whole x11? external-launcher wait-for-children
            """, LATER);

    public enum Arity {
        NONE,
        OPTIONAL,
        REQUIRED
    }

    public record Entry(String name, Arity arity) {}

    private final NavigableMap<String, Entry> byName = new TreeMap<>();
    private final NavigableMap<String, Entry> later = new TreeMap<>();
    private final Map<Character, Entry> byLetter = new HashMap<>();

    public OptionTable(String options, String laterOptions) {
        add(options, byName);
        add(laterOptions, later);
    }

    public static OptionTable of(String program) {
        return switch (program) {
            case "salloc" -> SALLOC;
            case "srun" -> SRUN;
            default -> SBATCH;
        };
    }

    @Nullable
    Entry letter(char letter) {
        return byLetter.get(letter);
    }

    public boolean has(String name) {
        return byName.containsKey(name);
    }

    /** What a long name may mean: one entry, several if it is ambiguous, or none. */
    public List<Entry> matching(String name) {
        // In 22.05 "--extra" is short for --extra-node-info, but whoever writes it means the later option.
        Entry exact = byName.containsKey(name) ? byName.get(name) : later.get(name);
        if (exact != null) {
            return List.of(exact);
        }
        Collection<Entry> longer = startingWith(byName, name);
        if (!longer.isEmpty()) {
            return List.copyOf(longer);
        }
        return startingWith(later, name).stream().limit(1).toList();
    }

    /** The option that an unknown name is a typo of. A name far from all of them may be a plugin's. */
    Optional<String> closestName(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replace('_', '-');
        int allowed = plain.length() >= 10 ? 2 : plain.length() >= 4 ? 1 : 0;
        return byName.keySet().stream()
                .filter(known -> Spelling.distance(plain, known, allowed) <= allowed)
                .min(Comparator.comparingInt(known -> Spelling.distance(plain, known, allowed)));
    }

    private static Collection<Entry> startingWith(NavigableMap<String, Entry> entries, String prefix) {
        return entries.subMap(prefix, prefix + Character.MAX_VALUE).values();
    }

    private void add(String list, Map<String, Entry> entries) {
        for (String word : Words.split(list)) {
            Arity arity = word.endsWith("=") ? Arity.REQUIRED : word.endsWith("?") ? Arity.OPTIONAL : Arity.NONE;
            int slash = word.indexOf('/');
            String name = word.substring(slash + 1, word.length() - (arity == Arity.NONE ? 0 : 1));
            Entry entry = new Entry(name.equals("tasks-per-node") ? "ntasks-per-node" : name, arity);
            entries.put(name, entry);
            if (slash > 0) {
                byLetter.put(word.charAt(0), entry);
            }
        }
    }
}
