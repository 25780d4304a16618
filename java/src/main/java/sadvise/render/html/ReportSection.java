package sadvise.render.html;

import java.util.List;

/** One part of the page: a heading, what it shows, and then its charts and tables. */
record ReportSection(String id, String title, String lead, List<Chart> charts, List<SortableTable> grids) {
    /** A part with nothing to show but the reason. */
    static ReportSection empty(String id, String title, String reason) {
        return new ReportSection(id, title, reason, List.of(), List.of());
    }
}
