package sadvise.script.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import sadvise.job.SlurmOption;
import sadvise.script.option.SbatchError.Kind;
import sadvise.script.text.Words;

/** Reads options as GNU getopt does when it stops at the first operand, but goes on after a fault. */
public final class OptionScanner {
    /** Guessing what a name means is slow, so a script of nothing but unknown options gets only so many guesses. */
    private static final int MAX_GUESSES = 100;

    private static final Pattern OPTION_NAME = Pattern.compile("[A-Za-z][\\w-]{0,31}");
    private static final Pattern SCRIPT_NAME =
            Pattern.compile(".*\\.(?:sh|bash|sbatch|sb|slurm|sl|slr|job|sub|batch|run|pbs|cmd|py|R|pl)");
    /** Names that older releases, or other schedulers, have for an option. */
    private static final Map<String, String> RENAMED = Words.pairs("""
            workdir=chdir share=oversubscribe walltime=time memory=mem queue=partition name=job-name
            jobname=job-name ncpus=cpus-per-task mem-per-core=mem-per-cpu mem-per-node=mem
            """);

    private final OptionTable table;
    private final List<OptionToken> tokens;
    private final List<GivenOption> options = new ArrayList<>();
    private final List<SbatchError> problems = new ArrayList<>();
    private int next;
    private int guesses;

    public OptionScanner(OptionTable table, List<OptionToken> tokens) {
        this.table = table;
        this.tokens = tokens;
    }

    public static boolean looksLikeScript(String word) {
        return SCRIPT_NAME.matcher(word).matches();
    }

    /** The name in {@code --name} or {@code --name=value}; empty for any other word. */
    public static String longName(String word) {
        return word.startsWith("--") ? Words.before(word, '=').substring(2) : "";
    }

    public List<GivenOption> options() {
        return options;
    }

    public List<SbatchError> problems() {
        return problems;
    }

    /** Reads from one index up to the first operand, and gives that operand's index. */
    public int scan(int from) {
        next = from;
        while (next < tokens.size() && tokens.get(next).looksLikeOption()) {
            OptionToken token = tokens.get(next++);
            if (token.text().equals("--")) {
                break;
            }
            if (token.text().startsWith("--")) {
                longOption(token);
            } else {
                shortOptions(token);
            }
        }
        return next;
    }

    /** Reads directives, where no operand may stand. Each line is reported once. */
    public void scanAll() {
        int at = scan(0);
        while (at < tokens.size()) {
            OptionToken stray = tokens.get(at);
            Integer lastLine = problems.isEmpty()
                    ? null
                    : problems.get(problems.size() - 1).line();
            if (!(stray.origin() instanceof OptionOrigin.Directive in && Objects.equals(lastLine, in.line()))) {
                report(Kind.STRAY_WORD, strayCause(stray.text()), "", stray.origin());
            }
            at = scan(at + 1);
        }
    }

    private static String strayCause(String word) {
        char first = word.charAt(0);
        if ((Character.getType(first) == Character.DASH_PUNCTUATION && first != '-') || first == '\u2212') {
            return "a typographic dash stands where an option needs hyphens";
        }
        return first == '\u00a0'
                ? "a no-break space stands where a space is needed"
                : "a directive holds a word that is not an option";
    }

    private void longOption(OptionToken token) {
        int equals = token.text().indexOf('=');
        String name = longName(token.text());
        List<OptionTable.Entry> matches = table.matching(name);
        if (matches.size() != 1) {
            unknown(token, name, matches);
            if (equals < 0 && nextIsValueOfUnknown(token)) {
                next++;
            }
        } else if (equals < 0) {
            detached(token, matches.get(0));
        } else if (matches.get(0).arity() == OptionTable.Arity.NONE) {
            String known = matches.get(0).name();
            report(Kind.BAD_VALUE, "--" + known + " takes no value", known, token.withValueAt(equals + 1));
        } else {
            attached(token, matches.get(0), equals + 1);
        }
    }

    private void shortOptions(OptionToken token) {
        String text = token.text();
        for (int i = 1; i < text.length(); i++) {
            char letter = text.charAt(i);
            OptionTable.Entry entry = table.letter(letter);
            if (entry == null) {
                String shown = letter < 128 && Character.isLetterOrDigit(letter)
                        ? "-" + letter + " is"
                        : "a hyphen is followed by what is";
                report(Kind.UNKNOWN_OPTION, shown + " not an option that sbatch reads", "", token.origin());
                return;
            }
            if (entry.arity() != OptionTable.Arity.NONE && i + 1 < text.length()) {
                attached(token, entry, i + 1);
                return;
            }
            detached(token, entry);
        }
    }

    private void attached(OptionToken token, OptionTable.Entry entry, int offset) {
        options.add(new GivenOption(
                new SlurmOption(entry.name(), token.text().substring(offset)), token.withValueAt(offset)));
    }

    private void detached(OptionToken token, OptionTable.Entry entry) {
        if (entry.arity() != OptionTable.Arity.REQUIRED) {
            options.add(new GivenOption(new SlurmOption(entry.name(), ""), token.origin()));
        } else if (next < tokens.size()) {
            OptionToken value = tokens.get(next++);
            options.add(new GivenOption(new SlurmOption(entry.name(), value.text()), token.withValue(value)));
        } else {
            report(Kind.MISSING_VALUE, "--" + entry.name() + " has no value", entry.name(), token.origin());
        }
    }

    private void unknown(OptionToken token, String name, List<OptionTable.Entry> matches) {
        boolean plain = OPTION_NAME.matcher(name).matches();
        String shown = plain ? "--" + name : "an option's name";
        String meant = RENAMED.containsKey(name)
                ? RENAMED.get(name)
                : guesses++ < MAX_GUESSES ? table.closestName(name).orElse("") : "";
        String cause;
        if (matches.size() > 1) {
            // "--gpu" is one letter from both --gpus and --gres; only a name that it begins can be meant.
            meant = meant.startsWith(name) ? meant : "";
            cause = shown + " is short for several options";
        } else if (OptionTable.SRUN.has(name)) {
            meant = "";
            cause = shown + " is an option of srun, not of sbatch";
        } else if (meant.isEmpty() && plain) {
            return;
        } else {
            cause = shown + " is not one that sbatch knows";
        }
        report(
                Kind.UNKNOWN_OPTION,
                meant.isEmpty() ? cause : cause + " (--" + meant + " is meant)",
                meant,
                token.origin());
    }

    /** Only its plugin knows whether an unknown option takes a value, so this goes by what follows. */
    private boolean nextIsValueOfUnknown(OptionToken option) {
        if (next == tokens.size() || tokens.get(next).looksLikeOption()) {
            return false;
        }
        OptionToken word = tokens.get(next);
        if (option.origin() instanceof OptionOrigin.Directive) {
            return option.sharesLineWith(word);
        }
        if (next + 1 == tokens.size() || looksLikeScript(word.text())) {
            return false;
        }
        String after = tokens.get(next + 1).text();
        if (Words.number(word.text()) != null) {
            return true;
        }
        if (after.startsWith("--")) {
            return table.has(longName(after));
        }
        return table.has("wrap") && looksLikeScript(after);
    }

    private void report(Kind kind, String cause, String option, OptionOrigin origin) {
        problems.add(new SbatchError(kind, cause, option, origin));
    }
}
