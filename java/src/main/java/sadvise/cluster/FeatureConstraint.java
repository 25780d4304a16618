package sadvise.cluster;

import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@code --constraint} that is a plain list of features, joined by either and or or. */
record FeatureConstraint(Set<String> features, boolean any) {
    private static final Pattern ALL = Pattern.compile("[\\w.:=+&,-]*");
    private static final Pattern ANY = Pattern.compile("[\\w.:=+|-]*");

    /** Empty for brackets, counts and mixed operators, whose nodes are not worked out. */
    static Optional<FeatureConstraint> parse(String text) {
        if (text.isEmpty()) {
            return Optional.of(new FeatureConstraint(Set.of(), false));
        }
        boolean all = ALL.matcher(text).matches();
        if (!all && !ANY.matcher(text).matches()) {
            return Optional.empty();
        }
        return Optional.of(new FeatureConstraint(
                Stream.of(text.split("[&,|]", -1))
                        .filter(name -> !name.isEmpty())
                        .collect(Collectors.toSet()),
                !all));
    }

    boolean allows(Set<String> present) {
        return any ? !Collections.disjoint(features, present) : present.containsAll(features);
    }
}
