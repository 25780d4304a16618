package sadvise.script.option;

import java.util.List;

/** One argument for an option parser. {@code raw} is the word as written, with its quotes. */
public record OptionToken(String text, String raw, OptionOrigin origin) {
    public static List<OptionToken> ofArguments(List<String> arguments) {
        OptionOrigin origin = new OptionOrigin.Arguments();
        return arguments.stream()
                .map(word -> new OptionToken(word, word, origin))
                .toList();
    }

    boolean looksLikeOption() {
        return text.length() > 1 && text.charAt(0) == '-';
    }

    boolean sharesLineWith(OptionToken other) {
        return origin instanceof OptionOrigin.Directive a
                && other.origin instanceof OptionOrigin.Directive b
                && a.line() == b.line();
    }

    /** The origin of an option whose value starts this many characters into the word. */
    OptionOrigin withValueAt(int offset) {
        if (origin instanceof OptionOrigin.Directive at && raw.regionMatches(0, text, 0, offset)) {
            return new OptionOrigin.Directive(at.dialect(), at.line(), at.start(), at.start() + offset, at.end());
        }
        return origin;
    }

    /** The origin of an option whose value is a word of its own. */
    OptionOrigin withValue(OptionToken value) {
        if (origin instanceof OptionOrigin.Directive at && value.origin instanceof OptionOrigin.Directive of) {
            return new OptionOrigin.Directive(at.dialect(), at.line(), at.start(), of.start(), of.end());
        }
        return origin;
    }
}
