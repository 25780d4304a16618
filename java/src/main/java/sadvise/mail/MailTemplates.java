package sadvise.mail;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheException;
import com.github.mustachejava.reflect.MissingWrapper;
import com.github.mustachejava.reflect.ReflectionObjectHandler;
import com.github.mustachejava.util.Wrapper;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import sadvise.job.BundledText;
import sadvise.job.InputException;
import sadvise.query.MailContent;
import sadvise.store.MailTables.Kind;
import sadvise.system.TextFile;
import sadvise.system.terminal.Escapes;

/**
 * Lays mail out as plain text, with Mustache templates.
 *
 * @param directory the site's templates; one that it lacks is the shipped one
 */
public record MailTemplates(@Nullable Path directory) {
    static final MailTemplates SHIPPED = new MailTemplates(null);
    static final int LONGEST_SUBJECT = 160;

    /** The two parts are split before any value is filled in, so no value can end the subject. */
    private static final Pattern LAYOUT =
            Pattern.compile("\uFEFF?Subject: ([^\\r\\n]+)\\r?\\n\\r?\\n(.*)", Pattern.DOTALL);

    /** A mail's text. The subject is one line. */
    public record Letter(String subject, String body) {}

    public static String shipped(Kind kind) {
        return BundledText.read("/sadvise/mail/" + fileName(kind));
    }

    /** Made-up content that gives every name a value. */
    public static MailContent example(Kind kind) {
        boolean digest = kind == Kind.DIGEST;
        String headline = digest ? "align.sh" : "the guard saved job 4211 (align), which ran past --time=2:00:00";
        String detail = digest
                ? "memory  64G asked; the last 40 runs peaked at 5.1G  --mem=8G"
                : "That cut was too deep. If your script has it, go back to --time=8:00:00.";
        return new MailContent(
                kind,
                "ada",
                "example",
                headline,
                List.of(new MailContent.Item(
                        "2026-03-02 09:30",
                        "sadvise: " + headline + "\n  " + detail,
                        digest ? "4,712 GiB-hours in 40 runs" : "")),
                "2",
                digest ? "310 CPU-hours, 5,020 GiB-hours in 57 runs" : "");
    }

    /** Fails on a template that cannot be read or filled in. */
    public void check() throws InputException {
        for (Kind kind : Kind.values()) {
            render(example(kind));
        }
    }

    public Letter render(MailContent content) throws InputException {
        if (directory != null && !Files.isDirectory(directory)) {
            throw new InputException("the templates' directory " + directory + " is not there, or cannot be reached");
        }
        Path file = directory == null ? null : directory.resolve(fileName(content.kind()));
        Optional<String> own = file == null ? Optional.empty() : TextFile.config(file);
        Matcher template = LAYOUT.matcher(own.orElseGet(() -> shipped(content.kind())));
        if (!template.matches()) {
            throw new InputException(file + ": must start with a \"Subject: \" line and then an empty line");
        }
        try {
            return new Letter(subject(fill(template.group(1), content)), fill(template.group(2), content));
        } catch (MustacheException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new InputException(file + ": " + cause.getMessage(), e);
        }
    }

    private static String fill(String template, MailContent content) {
        DefaultMustacheFactory factory = new PlainText();
        factory.setObjectHandler(new KnownNamesOnly());
        StringWriter text = new StringWriter();
        factory.compile(new StringReader(template), "template").execute(text, content);
        return text.toString();
    }

    /** A mail reader would decode what follows "=?" in a job's name, into any characters at all. */
    private static String subject(String text) {
        String line = Escapes.text(text.strip()).replace("=?", "=\\x3f");
        return line.codePointCount(0, line.length()) <= LONGEST_SUBJECT
                ? line
                : line.substring(0, line.offsetByCodePoints(0, LONGEST_SUBJECT - 3)) + "...";
    }

    private static String fileName(Kind kind) {
        return kind.name().toLowerCase(Locale.ROOT) + ".mustache";
    }

    /** Includes no other file, and writes values as they are, where Mustache would escape them for HTML. */
    private static final class PlainText extends DefaultMustacheFactory {
        PlainText() {
            super(partial -> null);
        }

        @Override
        public void encode(String value, Writer writer) {
            new PrintWriter(writer).write(value);
        }
    }

    /** Mustache would leave a misspelt name blank. */
    private static final class KnownNamesOnly extends ReflectionObjectHandler {
        @Override
        public Wrapper find(String name, List<Object> scopes) {
            Wrapper found = super.find(name, scopes);
            if (found instanceof MissingWrapper) {
                throw new MustacheException("there is no value named \"" + name + "\"");
            }
            return found;
        }
    }
}
