package sadvise.render.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The shells that can complete commands, options, their values and rule names. */
public enum ShellCompletion {
    BASH,
    ZSH;

    public String script(CommandSpec root) {
        CommandHelp command = new CommandHelp(root);
        return switch (this) {
            case BASH -> AutoComplete.bash(root.name(), new CommandLine(withChoices(command)));
            case ZSH ->
                "#compdef " + root.name() + "\n\n"
                        + command.withDescendants().stream()
                                .map(ShellCompletion::zshFunction)
                                .collect(Collectors.joining("\n"))
                        // As a file in fpath, it is the function's body and must call it; sourced, it must register it.
                        + "\nif [[ $funcstack[1] == _%1$s ]]; then _%1$s \"$@\"; else compdef _%1$s %1$s; fi\n"
                                .formatted(root.name());
        };
    }

    /** A copy whose arguments offer {@link CommandHelp#choices}. Where there are none, bash offers files. */
    private static CommandSpec withChoices(CommandHelp command) {
        CommandSpec copy = CommandSpec.create().name(command.name());
        for (OptionSpec option : command.options()) {
            List<String> choices = CommandHelp.choices(option);
            copy.addOption(OptionSpec.builder(option.names())
                    .paramLabel(option.longestName().replaceAll("\\W", ""))
                    .type(option.arity().max() > 0 ? String.class : boolean.class)
                    .completionCandidates(choices.isEmpty() ? null : choices)
                    .build());
        }
        for (PositionalParamSpec parameter : command.parameters()) {
            List<String> choices = CommandHelp.choices(parameter);
            copy.addPositional(PositionalParamSpec.builder()
                    .index(parameter.index())
                    .paramLabel(parameter.paramLabel().replaceAll("\\W", ""))
                    .completionCandidates(choices.isEmpty() ? null : choices)
                    .build());
        }
        command.subcommands().forEach(sub -> copy.addSubcommand(sub.name(), withChoices(sub)));
        return copy;
    }

    /** picocli's script runs in zsh only through its imitation of bash, which shows no descriptions. */
    private static String zshFunction(CommandHelp command) {
        List<String> words = new ArrayList<>();
        for (OptionSpec option : command.options()) {
            boolean valued = option.arity().max() > 0;
            for (String name : option.names()) {
                words.add((option.isMultiValue() ? "*" : "") + name + (valued && name.startsWith("--") ? "=" : "") + "["
                        + zshText(CommandHelp.description(option)) + "]" + (valued ? zshValue(option) : ""));
            }
        }
        String dispatch = "";
        if (!command.subcommands().isEmpty()) {
            words.add(command.subcommands().stream()
                    .map(sub -> sub.name() + "\\:\"" + zshText(sub.description()) + "\"")
                    .collect(Collectors.joining(" ", ":command:((", "))")));
            words.add("*:: :->rest");
            dispatch = "  [[ $state == rest ]] && (( $+functions[_%1$s_$words[1]] )) && _%1$s_$words[1]\n"
                    .formatted(command.path("_"));
        } else if (command.parameters().isEmpty()
                && command.spec().usageMessage().customSynopsis().length > 0) {
            words.add("*:file:_files");
        } else {
            for (PositionalParamSpec parameter : command.parameters()) {
                words.add((parameter.isMultiValue() ? "*" : "") + zshValue(parameter));
            }
        }
        return "_" + command.path("_")
                + "() {\n  local context state state_descr line\n  local -A opt_args\n  _arguments"
                + words.stream()
                        .map(word -> " \\\n    '" + word.replace("'", "'\\''") + "'")
                        .collect(Collectors.joining())
                + " && return\n" + dispatch + "}\n";
    }

    private static String zshValue(ArgSpec argument) {
        List<String> choices = CommandHelp.choices(argument);
        String label = argument.paramLabel();
        return ":" + zshText(label) + ":"
                + (!choices.isEmpty()
                        ? "(" + String.join(" ", choices) + ")"
                        : label.matches(".*(FILE|SCRIPT|DIR|PATH|LOG|OUT).*")
                                ? "_files"
                                : label.equals("USER") ? "_users" : " ");
    }

    private static String zshText(String prose) {
        return CommandHelp.firstSentence(prose).replaceAll("[\"`$\\\\]", "").replaceAll("[\\[\\]:]", "\\\\$0");
    }
}
