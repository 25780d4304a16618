package sadvise.system;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The outputs whose first line varies, each known by how it starts. Any other is known by its first line. */
enum OutputKind {
    PAGE("(?s)<!DOCTYPE html>.*<title>[^<]* · sadvise</title>"),
    HISTORY_TEXT("[\\d,]+ runs? of [\\d,]+ kinds? of job"),
    HISTORY_CSV("name,runs,oom_kills,"),
    HISTORY_JSON("\\{\"name\":\".*\",\"runs\":\\d+,\"oom_kills\":"),
    DECISIONS("JobID\tmem_mb\ttime_min");

    /** Stands in for the values in a line of JSON, and for numbers in other text. */
    private static final Pattern VALUE = Pattern.compile("(?<=\":)\\s*(?:\"[^\"]*\"|null|true|false)|-?\\d[\\d.]*");

    private static final int COMPARED_CHARS = 60;

    private final Pattern start;

    OutputKind(String start) {
        this.start = Pattern.compile(start);
    }

    /** Whether two texts, of which the starts are enough, are the same kind of output. */
    static boolean areSame(String one, String other) {
        return of(one).equals(of(other));
    }

    private static String of(String text) {
        return Stream.of(values())
                .filter(kind -> kind.start.matcher(text).lookingAt())
                .map(OutputKind::name)
                .findFirst()
                .orElseGet(() -> heading(text));
    }

    /** The first line, and those after it while they are too short to tell one file from another. */
    private static String heading(String text) {
        String plain = VALUE.matcher(text).replaceAll("");
        int end = plain.indexOf('\n', 20);
        return "> " + plain.substring(0, Math.min(COMPARED_CHARS, end < 0 ? plain.length() : end));
    }
}
