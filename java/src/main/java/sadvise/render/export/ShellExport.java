package sadvise.render.export;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import sadvise.analysis.history.FamilySummary;
import sadvise.job.Change;
import sadvise.job.SlurmOption;
import sadvise.render.text.NumberText;
import sadvise.system.terminal.Escapes;

/** Settings as variables for a shell to source. */
public final class ShellExport implements SettingsExport {
    @Override
    public List<FamilySummary> exportable(List<FamilySummary> families) {
        return families;
    }

    @Override
    public String leavesOut() {
        return "interactive sessions and unknown commands";
    }

    @Override
    public String write(List<FamilySummary> families) {
        StringBuilder text = new StringBuilder("""
                # Settings from "sadvise history --export sh". To use them:
                #   . ./config.sh && sbatch $JOB_NAME_OPTIONS script.sh
                """);
        Set<String> taken = new HashSet<>();
        for (FamilySummary family : families) {
            String stem = "JOB_"
                    + (SettingsExport.identifier(family).isEmpty()
                            ? "UNNAMED"
                            : SettingsExport.identifier(family).toUpperCase(Locale.ROOT));
            String prefix = stem;
            for (int number = 2; !taken.add(prefix); number++) {
                prefix = stem + "_" + number;
            }
            text.append('\n').append("# ").append(caption(family)).append('\n');
            List<SlurmOption> options =
                    family.settings().stream().map(Change::option).toList();
            for (SlurmOption option : options) {
                text.append(
                        prefix + "_" + option.name().toUpperCase(Locale.ROOT).replace('-', '_') + "="
                                + Escapes.shellWord(option.value()) + "\n");
            }
            String all = options.stream().map(SlurmOption::toString).collect(Collectors.joining(" "));
            text.append(prefix + "_OPTIONS=" + Escapes.shellWord(all) + "\n");
        }
        return text.toString();
    }

    private static String caption(FamilySummary family) {
        return Escapes.text(family.name()) + ": "
                + NumberText.count(family.usage().runs(), "run")
                + (family.suggested().isEmpty() ? ", as last asked" : ", as advised");
    }
}
