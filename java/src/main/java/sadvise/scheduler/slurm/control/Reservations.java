package sadvise.scheduler.slurm.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import sadvise.scheduler.slurm.discovery.ScontrolFields;
import sadvise.scheduler.slurm.text.HostList;
import sadvise.scheduler.slurm.text.Timestamps;

/** The cluster's reservations, as they bound the time that a job may have. */
final class Reservations {
    private final List<ScontrolFields> all;

    Reservations(String scontrolLines) {
        all = scontrolLines
                .lines()
                .filter(line -> line.startsWith("ReservationName="))
                .map(ScontrolFields::ofPairs)
                .toList();
    }

    /** The minutes to the end of the job's own reservation, or to the start of another on any of its nodes. */
    Ceiling minutesFrom(Instant start, QueuedJob job) {
        Set<String> nodes = Set.copyOf(HostList.expand(job.isRunning() ? job.nodeList() : ""));
        Ceiling most = Ceiling.NONE;
        for (ScontrolFields reservation : all) {
            String name = reservation.text("ReservationName");
            boolean own = name.equals(job.reservation());
            Instant bound = Timestamps.parse(reservation.text(own ? "EndTime" : "StartTime"));
            // One that began before the job did holds other cores of its nodes, or the job would not have started.
            boolean binds = bound != null
                    && (own
                            ? !reservation.text("Flags").contains("FLEX")
                            : bound.isAfter(start)
                                    && HostList.expand(reservation.text("Nodes")).stream()
                                            .anyMatch(nodes::contains));
            if (binds) {
                most = most.min(new Ceiling(Duration.between(start, bound).toMinutes(), "reservation " + name));
            }
        }
        return most;
    }
}
