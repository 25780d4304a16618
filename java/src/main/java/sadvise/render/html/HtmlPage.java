package sadvise.render.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Objects;

/** Fills the page's template, and embeds its style, its script and the charting library. */
final class HtmlPage {
    private static final String DIRECTORY = "sadvise/report";
    private static final String CHART_JS = "META-INF/resources/webjars/chart.js/4.4.9/";

    /** The parts that go in unescaped. None holds a user's text. The page's policy lets only these two scripts run. */
    record Assets(String style, String library, String libraryHash, String script, String scriptHash, String licence) {}

    private HtmlPage() {}

    static String of(ReportPage.Page page) {
        // A browser's developer tools would try to fetch the source map.
        String library = resource(CHART_JS + "dist/chart.umd.js").replace("//# sourceMappingURL=chart.umd.js.map", "");
        String script = resource(DIRECTORY + "/page.js");
        Assets assets = new Assets(
                resource(DIRECTORY + "/page.css"),
                library,
                hash(library),
                script,
                hash(script),
                resource(CHART_JS + "LICENSE.md"));
        StringWriter html = new StringWriter();
        new DefaultMustacheFactory(DIRECTORY).compile("page.mustache").execute(html, new Object[] {assets, page});
        return html.toString();
    }

    private static String resource(String name) {
        try (InputStream in = HtmlPage.class.getResourceAsStream("/" + name)) {
            // A browser hashes a script after it has made its line ends plain.
            return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String script) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(script.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
