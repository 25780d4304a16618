package sadvise.lab;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import sadvise.config.UserPaths;
import sadvise.history.Run;
import sadvise.scheduler.slurm.SavedHistory;
import sadvise.store.RunTable;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.HistorySync;

/** For scripts/bench-report: puts a saved history of one user in the personal store, as a sync would have. */
final class FillStore {
    public static void main(String[] arguments) throws Exception {
        List<Run> runs = new ArrayList<>();
        SavedHistory.readJobs(
                arguments[0], Files.newInputStream(Path.of(arguments[0])), null, job -> runs.add(job.run()));
        RunTable table = new RunTable(HistorySync.sourceOf(System.getenv()));
        Clock clock = Clock.systemUTC();
        try (Store store =
                new Store(new SqliteFile(new UserPaths(System.getenv()).state()), clock, FillStore::complain)) {
            store.tryWrite(table.put(runs)).get();
            store.tryWrite(table.markRead(runs.get(0).user(), clock.instant())).get();
        }
    }

    private static void complain(String line) {
        System.err.println(line);
    }
}
