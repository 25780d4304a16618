package sadvise.render.manual;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * One command's page in roff. picocli's own generator writes AsciiDoc, which would make Ruby a dependency of every
 * install.
 */
public final class ManPage {
    private final CommandHelp command;
    private final StringBuilder page = new StringBuilder();

    private ManPage(CommandHelp command) {
        this.command = command;
    }

    /** A page for each command under a root, and for the root. */
    public static List<ManPage> all(CommandSpec root) {
        return new CommandHelp(root)
                .withDescendants().stream().map(ManPage::new).toList();
    }

    public String fileName() {
        return command.path("-") + ".1";
    }

    public String text() {
        page.setLength(0);
        line(".TH " + escaped(command.path("-").toUpperCase(Locale.ROOT)) + " 1 \"\" \""
                + String.join(" ", command.spec().root().version()) + "\" \"sadvise manual\"");
        line(".nh\n.ad l\n.SH NAME");
        line(escaped(command.path("-") + " - " + CommandHelp.firstSentence(command.description())));
        line(".SH SYNOPSIS");
        synopsis();
        line(".SH DESCRIPTION");
        line(escaped(command.description()));
        section("COMMANDS", command.subcommands(), sub -> item(bold(sub.name()), sub.description()));
        section("ARGUMENTS", command.parameters(), arg -> item(italic(arg.paramLabel()), CommandHelp.description(arg)));
        section("OPTIONS", command.options(), option -> item(heading(option), CommandHelp.description(option)));
        examples();
        line(".SH SEE ALSO");
        line(related().map(name -> bold(name) + "(1)").collect(Collectors.joining(", ")));
        return page.toString();
    }

    private void synopsis() {
        String[] custom = command.spec().usageMessage().customSynopsis();
        List<String> forms = custom.length > 0
                ? List.of(custom)
                : List.of(new Help(command.spec(), Help.defaultColorScheme(Help.Ansi.OFF)).synopsis(0));
        line(forms.stream()
                .map(form -> escaped(form.strip().replaceAll("\\s+", " ")))
                .collect(Collectors.joining("\n.br\n")));
    }

    /** In a footer, indented lines are commands, and the rest is prose. */
    private void examples() {
        String footer = String.join("\n", command.spec().usageMessage().footer());
        section("EXAMPLES", CommandHelp.unescaped(footer).lines().toList(), ManPage::exampleLine);
    }

    private static String exampleLine(String text) {
        if (text.isBlank()) {
            return ".PP";
        }
        return text.startsWith(" ") ? ".nf\n" + escaped(text.replaceFirst("^ {1,2}", "")) + "\n.fi" : escaped(text);
    }

    private Stream<String> related() {
        CommandSpec parent = command.spec().parent();
        return Stream.concat(
                Stream.of(parent == null ? "sbatch" : parent.qualifiedName("-")),
                command.subcommands().stream().map(sub -> sub.path("-")));
    }

    private <T> void section(String title, List<T> items, Function<T, String> format) {
        if (!items.isEmpty()) {
            line(".SH " + title);
            items.stream().map(format).forEach(this::line);
        }
    }

    private void line(String roff) {
        page.append(roff).append('\n');
    }

    private static String heading(OptionSpec option) {
        return Stream.of(option.names()).map(ManPage::bold).collect(Collectors.joining(", "))
                + (option.arity().max() > 0 ? " " + italic(option.paramLabel()) : "");
    }

    private static String item(String heading, String text) {
        return ".TP\n" + heading + "\n" + escaped(text);
    }

    private static String bold(String text) {
        return "\\fB" + escaped(text) + "\\fR";
    }

    private static String italic(String text) {
        return "\\fI" + escaped(text) + "\\fR";
    }

    /** groff would otherwise print hyphens and quotes that cannot be pasted into a shell. */
    private static String escaped(String text) {
        String plain = text.replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq")
                .replace("`", "\\(ga")
                .replace("~", "\\(ti");
        return (plain.startsWith(".") ? "\\&" : "")
                + plain.codePoints()
                        .mapToObj(c -> c < 128 ? Character.toString(c) : String.format("\\[u%04X]", c))
                        .collect(Collectors.joining());
    }
}
