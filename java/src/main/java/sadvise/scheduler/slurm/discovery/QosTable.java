package sadvise.scheduler.slurm.discovery;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Qos;
import sadvise.scheduler.slurm.text.Column;
import sadvise.scheduler.slurm.text.Column.Content;
import sadvise.scheduler.slurm.text.ColumnNames;
import sadvise.scheduler.slurm.text.SavedTable;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TableRow;
import sadvise.scheduler.slurm.text.TresList;

/** Reads the table of {@code sacctmgr show qos}. */
final class QosTable {
    private static final Set<String> LIMITS =
            Set.of("maxwall", "maxtres", "maxtresperjob", "maxtrespernode", "maxtrespu", "maxtresperuser");

    static final ColumnNames COLUMN_NAMES = new ColumnNames() {
        @Override
        public @Nullable Column column(String name) {
            String plain = ColumnNames.plain(name);
            return plain.contains("tres")
                    ? new Column(Content.LIST, cell -> new TresList(cell).isWellFormed())
                    : plain.equals("name") || plain.equals("flags") || LIMITS.contains(plain) ? Column.ANY : null;
        }

        @Override
        public boolean isHeader(List<String> names) {
            List<String> plain = names.stream().map(ColumnNames::plain).toList();
            return plain.contains("name") && !Collections.disjoint(plain, LIMITS);
        }
    };

    private QosTable() {}

    static void read(SavedTable table, ClusterBuilder into, String source) throws IOException {
        for (TableRow row = table.next(); row != null; row = table.next()) {
            ScontrolFields qos = new ScontrolFields();
            for (int i = 0; i < row.cells().size(); i++) {
                qos.put(
                        ColumnNames.plain(table.names().get(i)),
                        row.cells().get(i).strip());
            }
            if (qos.text("Name").isEmpty()) {
                into.note(source, "skipped QOS rows that do not fit its columns");
                continue;
            }
            if (Stream.concat(LIMITS.stream(), Stream.of("Name", "Flags"))
                    .anyMatch(name -> qos.text(name).endsWith("+"))) {
                into.note(
                        source,
                        "some QOS limits are cut to the width of their columns, and are unknown; save 'sacctmgr -P show qos'");
            }
            into.add(new Qos(
                    qos.text("Name"),
                    SlurmValues.duration(qos.text("MaxWall")),
                    tres(qos.text("MaxTRES", "MaxTRESPerJob")),
                    tres(qos.text("MaxTRESPerNode")),
                    tres(qos.text("MaxTRESPU", "MaxTRESPerUser")),
                    qos.list("Flags")));
        }
    }

    private static Qos.Tres tres(String text) {
        TresList list = new TresList(text);
        return new Qos.Tres(
                SlurmValues.count(list.get("cpu")),
                SlurmValues.mebibytes(list.get("mem")),
                SlurmValues.count(list.get("node")),
                SlurmValues.count(list.get("gres/gpu")));
    }
}
