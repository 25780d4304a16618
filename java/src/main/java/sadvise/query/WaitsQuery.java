package sadvise.query;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import sadvise.estimate.waits.ClassWaits;
import sadvise.estimate.waits.WaitClaim;
import sadvise.estimate.waits.WaitFigures;

/** The wait figures that the hook uses, for the partitions that Slurm shows the caller. Any user may ask. */
public record WaitsQuery(List<String> partitions) implements Query<WaitsQuery.Published> {
    /** {@link WaitFigures} on the wire. */
    public record Published(List<ClassWaits> classes, Set<WaitClaim> withheld) {
        public WaitFigures figures() {
            return new WaitFigures(classes, withheld);
        }
    }

    @Override
    public Published answer(QueryContext context) {
        RunningHost host = context.host();
        WaitFigures figures = host == null ? WaitFigures.NONE : host.waits();
        Set<String> wanted = new HashSet<>(Objects.requireNonNullElse(partitions, List.of()));
        return new Published(
                figures.classes().stream()
                        .filter(each -> wanted.contains(each.size().partition()))
                        .toList(),
                figures.withheld());
    }
}
