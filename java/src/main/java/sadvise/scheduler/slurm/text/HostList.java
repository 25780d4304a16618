package sadvise.scheduler.slurm.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's short form for a list of nodes, such as {@code n[01-03,7],gpu1}. */
public final class HostList {
    private static final int MAX_HOSTS = 200_000;
    private static final int MAX_NAME_CHARS = 255;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

    private HostList() {}

    /** The names; none for text that is not a whole list, such as {@code None assigned} or one cut to a column's width. */
    public static List<String> expand(String text) {
        if (text.isEmpty() || text.contains(" ") || text.endsWith("+") || text.equals("(null)")) {
            return List.of();
        }
        List<String> hosts = new ArrayList<>();
        List<String> stems = List.of("");
        int at = 0;
        while (at < text.length()) {
            int end = at;
            List<String> endings;
            if (text.charAt(at) == '[') {
                end = text.indexOf(']', at) + 1;
                endings = end == 0 ? List.of() : numbers(text.substring(at + 1, end - 1));
            } else {
                while (end < text.length() && text.charAt(end) != '[' && text.charAt(end) != ',') {
                    end++;
                }
                endings = end == at ? List.of() : List.of(text.substring(at, end));
            }
            if (endings.isEmpty()
                    || hosts.size() + (long) stems.size() * endings.size() > MAX_HOSTS
                    || stems.get(0).length() + endings.get(0).length() > MAX_NAME_CHARS) {
                return List.of();
            }
            stems = stems.stream()
                    .flatMap(stem -> endings.stream().map(stem::concat))
                    .toList();
            at = end;
            if (at == text.length() || text.charAt(at) == ',') {
                hosts.addAll(stems);
                stems = List.of("");
                at++;
            }
        }
        return hosts;
    }

    private static List<String> numbers(String ranges) {
        List<String> numbers = new ArrayList<>();
        for (String range : SlurmValues.split(ranges, ",")) {
            Matcher match = RANGE.matcher(range);
            if (!match.matches()) {
                return List.of();
            }
            int first = Integer.parseInt(match.group(1));
            int last = match.group(2) == null ? first : Integer.parseInt(match.group(2));
            if (last < first || numbers.size() + last - first >= MAX_HOSTS) {
                return List.of();
            }
            for (int number = first; number <= last; number++) {
                String digits = Integer.toString(number);
                numbers.add("0".repeat(Math.max(0, match.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }
}
