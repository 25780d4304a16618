package sadvise.scheduler.slurm.text;

import java.util.List;

/**
 * One row of a table.
 *
 * @param cells one for each column; none if the line does not fit the columns
 */
public record TableRow(int line, List<String> cells) {}
