package sadvise.analysis.history;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import sadvise.history.Run;

/**
 * Use over time. A run counts in the period of its submission.
 *
 * @param use by each period's first day, with no period missing between the first and the last
 */
public record UsageByPeriod(Length length, TreeMap<LocalDate, UsageTotals> use) {
    private static final int MAX_PERIODS = 62;

    /** How long a period is. */
    public enum Length {
        DAY(ChronoUnit.DAYS),
        WEEK(ChronoUnit.WEEKS),
        MONTH(ChronoUnit.MONTHS),
        YEAR(ChronoUnit.YEARS);

        private final ChronoUnit unit;

        Length(ChronoUnit unit) {
            this.unit = unit;
        }

        LocalDate startOf(LocalDate day) {
            return switch (this) {
                case DAY -> day;
                case WEEK -> day.with(DayOfWeek.MONDAY);
                case MONTH -> day.withDayOfMonth(1);
                case YEAR -> day.withDayOfYear(1);
            };
        }
    }

    /** In the shortest periods of which there are not too many to draw. Runs with no date are left out. */
    public static UsageByPeriod of(List<Run> runs, ZoneId zone) {
        TreeMap<LocalDate, UsageTotals> days = new TreeMap<>();
        for (Run run : runs) {
            Instant date = RunFilter.dateOf(run);
            if (date != null) {
                days.merge(LocalDate.ofInstant(date, zone), UsageTotals.of(run), UsageTotals::plus);
            }
        }
        if (days.isEmpty()) {
            return new UsageByPeriod(Length.DAY, days);
        }
        Length length = Stream.of(Length.values())
                .filter(each -> each.unit.between(days.firstKey(), days.lastKey()) < MAX_PERIODS)
                .findFirst()
                .orElse(Length.YEAR);
        TreeMap<LocalDate, UsageTotals> periods = new TreeMap<>();
        for (LocalDate day = length.startOf(days.firstKey());
                !day.isAfter(days.lastKey());
                day = day.plus(1, length.unit)) {
            periods.put(day, UsageTotals.NONE);
        }
        days.forEach((day, use) -> periods.merge(length.startOf(day), use, UsageTotals::plus));
        return new UsageByPeriod(length, periods);
    }
}
