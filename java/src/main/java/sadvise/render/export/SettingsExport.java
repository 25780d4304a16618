package sadvise.render.export;

import java.util.List;
import sadvise.analysis.history.FamilySummary;

/** The advised settings of families of jobs, in a form that another tool or person can use. */
public interface SettingsExport {
    /** Of families that get advice, those that this form can hold. */
    List<FamilySummary> exportable(List<FamilySummary> families);

    /** Why {@link #exportable} leaves families out. */
    String leavesOut();

    /** The file for families that {@link #exportable} gave. */
    String write(List<FamilySummary> families);

    /** The family's name as an identifier, which is safe in any of the formats; empty if nothing of it is left. */
    static String identifier(FamilySummary family) {
        return family.name()
                .replaceFirst("^(nf-|snakejob\\.)", "")
                .replaceFirst("\\.(sh|sbatch|slurm|bash)( \\(\\d+\\))?$", "$2")
                .replaceAll("[^A-Za-z0-9_]+", "_")
                .replaceAll("^_+|_+$", "");
    }
}
