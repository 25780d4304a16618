package sadvise.scheduler.foreign;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import sadvise.script.text.Words;

/**
 * One {@code #PBS} or {@code #BSUB} line, cut into words.
 *
 * @param lastLine later than {@code line} when backslashes continue it
 * @param comment what follows the words, from its hash; empty if nothing does
 */
public record PbsOrLsfDirective(int line, int lastLine, List<String> words, String comment) {
    private static final int MAX_LENGTH = 32_768;
    /** The most characters that may follow a switch in one word, as in {@code -Vjoe}. */
    private static final int MAX_JOINED = 256;

    private static final String DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212";

    /** The directives that the scheduler reads, in order. Those that it does not are remarked on. */
    public static List<PbsOrLsfDirective> allOf(ScriptSource source, Scheduler scheduler, Translation into) {
        List<PbsOrLsfDirective> directives = new ArrayList<>();
        int number = 1;
        while (number <= source.count()) {
            if (!source.isDirective(number, scheduler)) {
                number++;
                continue;
            }
            boolean late = number > source.firstCommand();
            int last = late ? number : source.endOfDirective(number);
            StringBuilder text = new StringBuilder();
            for (int part = number; part <= last; part++) {
                String line = source.line(part);
                text.append(line, 0, line.length() - (part < last ? 1 : 0));
            }
            String rest = text.toString()
                    .strip()
                    .substring(scheduler.prefix().length())
                    .strip();
            if (late && scheduler == Scheduler.PBS) {
                into.remark(
                        ConversionRemark.Kind.IGNORED,
                        number,
                        rest + ": qsub stops reading directives at the first command, on line "
                                + source.firstCommand());
            } else if (rest.length() > MAX_LENGTH) {
                into.remark(
                        ConversionRemark.Kind.UNREADABLE,
                        number,
                        "the directive is longer than the limit of 32,768 characters");
            } else {
                if (late) {
                    into.assumed(0, "#BSUB lines after the first command count too");
                }
                directives.add(tokenize(rest, number, last, into));
            }
            number = last + 1;
        }
        return directives;
    }

    private static PbsOrLsfDirective tokenize(String written, int line, int lastLine, Translation into) {
        String text = written.replace('\u201c', '"')
                .replace('\u201d', '"')
                .replace('\u2018', '\'')
                .replace('\u2019', '\'')
                .replace('\u00a0', ' ');
        List<String> words = new ArrayList<>();
        StringBuilder word = null;
        boolean typographic = false;
        char quote = 0;
        int at = 0;
        for (; at < text.length() && (word != null || text.charAt(at) != '#'); at++) {
            char c = text.charAt(at);
            if (quote == 0 && Words.isSpace(c)) {
                if (word != null) {
                    words.add(word.toString());
                }
                word = null;
                continue;
            }
            boolean dash = word == null && DASHES.indexOf(c) >= 0;
            word = word == null ? new StringBuilder() : word;
            if (dash) {
                typographic = true;
                word.append('-');
            } else if (c == '\\' && quote != '\'' && at + 1 < text.length()) {
                word.append(text.charAt(++at));
            } else if (quote == 0 && (c == '"' || c == '\'')) {
                quote = c;
            } else if (c == quote) {
                quote = 0;
            } else {
                word.append(Words.isSpace(c) ? ' ' : c);
            }
        }
        if (word != null) {
            words.add(word.toString());
        }
        if (quote != 0) {
            into.remark(ConversionRemark.Kind.MISTYPED, line, "a quote is never closed");
        }
        if (typographic || !text.regionMatches(0, written, 0, at)) {
            into.remark(
                    ConversionRemark.Kind.MISTYPED, line, "a typographic dash, quote or space stands for a plain one");
        }
        return new PbsOrLsfDirective(line, lastLine, List.copyOf(words), written.substring(at));
    }

    /**
     * Its options.
     *
     * @param nameOf the name of the option that a word starts with; the rest of the word is its value
     * @param switches the names that take no value
     */
    public List<DirectiveFlag> flags(UnaryOperator<String> nameOf, Set<String> switches, Translation into) {
        List<DirectiveFlag> flags = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()) {
            String word = rest.removeFirst();
            if (word.length() < 2 || word.charAt(0) != '-') {
                into.remark(ConversionRemark.Kind.UNREADABLE, line, "\"" + word + "\" is not an option");
                continue;
            }
            String name = nameOf.apply(word.substring(1));
            String value = word.substring(1 + name.length());
            if (switches.contains(name) && value.length() > MAX_JOINED) {
                into.remark(ConversionRemark.Kind.UNREADABLE, line, "-" + name + " takes no value");
                continue;
            } else if (switches.contains(name) && !value.isEmpty()) {
                rest.addFirst("-" + value);
                value = "";
            } else if (!switches.contains(name)
                    && value.isEmpty()
                    && !rest.isEmpty()
                    && !rest.getFirst().matches("-[A-Za-z].*")) {
                value = rest.removeFirst();
            }
            flags.add(new DirectiveFlag(name, value, ("-" + name + " " + value).strip(), line));
        }
        return flags;
    }
}
