package sadvise.settings;

/** A pattern in which {@code *} stands for any text and {@code ?} for one character. */
public record Glob(String pattern) {
    public static final Glob ANY = new Glob("*");

    /** Takes time in proportion to the two lengths multiplied, which a regular expression would not promise. */
    public boolean matches(String text) {
        int at = 0;
        int star = -1;
        int resume = 0;
        int i = 0;
        while (i < text.length()) {
            if (at < pattern.length() && pattern.charAt(at) == '*') {
                star = at++;
                resume = i;
            } else if (at < pattern.length() && (pattern.charAt(at) == '?' || pattern.charAt(at) == text.charAt(i))) {
                at++;
                i++;
            } else if (star >= 0) {
                at = star + 1;
                i = ++resume;
            } else {
                return false;
            }
        }
        return pattern.substring(at).chars().allMatch(c -> c == '*');
    }
}
