package sadvise.render.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import sadvise.rule.RuleNames;

/** A command as a reader meets it: without what is hidden, and with its text ready to print. */
record CommandHelp(CommandSpec spec) {
    String name() {
        return spec.name();
    }

    /** The words from {@code sadvise} down to this command, joined. */
    String path(String separator) {
        return spec.qualifiedName(separator);
    }

    String description() {
        return prose(spec.usageMessage().description());
    }

    List<CommandHelp> subcommands() {
        return spec.subcommands().values().stream()
                .distinct()
                .map(line -> new CommandHelp(line.getCommandSpec()))
                .filter(command -> !command.spec.usageMessage().hidden())
                .toList();
    }

    /** This command and all below it. */
    List<CommandHelp> withDescendants() {
        return Stream.concat(
                        Stream.of(this), subcommands().stream().flatMap(command -> command.withDescendants().stream()))
                .toList();
    }

    List<OptionSpec> options() {
        return spec.options().stream().filter(option -> !option.hidden()).toList();
    }

    List<PositionalParamSpec> parameters() {
        return spec.positionalParameters().stream()
                .filter(parameter -> !parameter.hidden())
                .toList();
    }

    static String description(ArgSpec argument) {
        return prose(argument.description());
    }

    static String firstSentence(String prose) {
        return prose.replaceFirst("\\.( .*)?$", "");
    }

    /** The values that an argument takes, as people type them; empty if it takes any. */
    static List<String> choices(ArgSpec argument) {
        if (argument.paramLabel().equals("RULE")) {
            return RuleNames.ALL;
        }
        List<String> choices = new ArrayList<>();
        if (argument.completionCandidates() != null) {
            argument.completionCandidates().forEach(choice -> choices.add(choice.toLowerCase(Locale.ROOT)));
        }
        return choices;
    }

    /** picocli's texts are format strings. */
    static String unescaped(String text) {
        return text.replace("%n", "\n").replace("%%", "%");
    }

    private static String prose(String[] lines) {
        return unescaped(String.join(" ", lines)).replace('\n', ' ').strip();
    }
}
