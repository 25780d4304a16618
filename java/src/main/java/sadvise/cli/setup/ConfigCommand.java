package sadvise.cli.setup;

import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sadvise.cli.Subcommand;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.CommandSession;
import sadvise.context.DataSources;
import sadvise.context.SbatchInvocation;
import sadvise.job.InputException;
import sadvise.job.Plural;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.render.text.TextTable;
import sadvise.settings.JobSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.settings.SettingValue;
import sadvise.system.ScriptFile;
import sadvise.system.terminal.Terminal;

@Command(
        name = "config",
        description = "Show each setting in force, and where it came from.",
        footer = {
            "  sadvise config",
            "  sadvise config train.sh    with that job's own settings",
            "",
            "Exits 1 if a setting has a mistake."
        })
public final class ConfigCommand extends Subcommand {
    @Parameters(
            paramLabel = "SCRIPT",
            arity = "0..1",
            description = "Also apply this script's comments, and the [[job]] tables that match it.")
    @Nullable
    String script;

    @Override
    protected int run(CommandSession session) throws InputException {
        Terminal terminal = session.terminal();
        UserConfig config = session.config();
        String text = script == null ? null : ScriptFile.textOf(script, terminal.in());
        JobSettings settings = session.jobSettings(Objects.requireNonNullElse(script, ""), text);
        Preferences preferences = script == null
                ? session.preferences("", null)
                : config.over(session.site())
                        .forJob(submission(terminal, script, text), clusterIfAny(session), settings);
        TextTable table = new TextTable(0, "lll");
        for (Setting<?> setting : Setting.ALL) {
            SettingValue choice = preferences.choiceFor(setting);
            if (!setting.equals(Setting.APPLY_TIME) || !choice.value().equals(setting.byDefault())) {
                table.row(setting.key(), choice.value().isEmpty() ? "(none)" : choice.value(), choice.place());
            }
        }
        terminal.out().println(table);
        terminal.println("Your config: " + session.configFile()
                + (config.exists() ? "" : " (none; \"sadvise init\" writes one)"));
        terminal.println("Site config: " + session.siteFile() + (Files.exists(session.siteFile()) ? "" : " (none)"));
        if (script == null && !config.jobs().isEmpty()) {
            terminal.println(Plural.of(config.jobs().size(), "[[job]] table")
                    + " may change these for some jobs; name a script to see.");
        }
        if (!config.exists() && session.site().enrollment() == SiteConfig.Enrollment.OPT_IN) {
            terminal.println("This site advises only users who have a config file.");
        }
        return config.problems().isEmpty() && settings.problems().isEmpty() ? OK : WARNINGS;
    }

    private static Submission submission(Terminal terminal, String script, @Nullable String text) {
        return SbatchInvocation.of(terminal, List.of(script), text)
                .submission(User.named(terminal.userName()), terminal.clock().instant());
    }

    private static Cluster clusterIfAny(CommandSession session) {
        try {
            return DataSources.live(session, List.of()).cluster();
        } catch (InputException onlyThePartitionIsThenUnknown) {
            return Cluster.UNKNOWN;
        }
    }
}
