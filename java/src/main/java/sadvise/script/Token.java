package sadvise.script;

import java.util.List;

/** One argument for an option parser. {@code raw} is the word as written, with its quotes. */
record Token(String text, String raw, Origin origin) {
    static List<Token> ofArguments(List<String> arguments) {
        Origin origin = new Origin.Arguments();
        return arguments.stream().map(word -> new Token(word, word, origin)).toList();
    }

    boolean looksLikeOption() {
        return text.length() > 1 && text.charAt(0) == '-';
    }

    boolean sharesLineWith(Token other) {
        return origin instanceof Origin.Directive a
                && other.origin instanceof Origin.Directive b
                && a.line() == b.line();
    }

    /** The origin of an option whose value starts this many characters into the word. */
    Origin withValueAt(int offset) {
        if (origin instanceof Origin.Directive at && raw.regionMatches(0, text, 0, offset)) {
            return new Origin.Directive(at.dialect(), at.line(), at.start(), at.start() + offset, at.end());
        }
        return origin;
    }

    /** The origin of an option whose value is a word of its own. */
    Origin withValue(Token value) {
        if (origin instanceof Origin.Directive at && value.origin instanceof Origin.Directive of) {
            return new Origin.Directive(at.dialect(), at.line(), at.start(), of.start(), of.end());
        }
        return origin;
    }
}
