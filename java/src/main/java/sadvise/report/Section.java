package sadvise.report;

import java.util.List;

/** One part of the page: a heading, what it shows, and then its charts and tables. */
record Section(String id, String title, String lead, List<Chart> charts, List<Grid> grids) {
    /** A part with nothing to show but the reason. */
    static Section empty(String id, String title, String reason) {
        return new Section(id, title, reason, List.of(), List.of());
    }
}
