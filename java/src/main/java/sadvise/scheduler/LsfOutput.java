package sadvise.scheduler;

import java.io.IOException;
import java.util.Comparator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import sadvise.job.InputException;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;
import sadvise.scheduler.slurm.text.LineReader;
import sadvise.script.text.Words;

/** Finds LSF's reports among a job's own output. A file that several runs appended to has one for each. */
final class LsfOutput {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    /** The job's own output may have lines of any length; those of a report that matter are short. */
    private static final int LONGEST_LINE = 8192;

    private final String file;
    private final LsfMemory site;
    private final Consumer<JobRecord> jobs;
    private ReadSummary summary = ReadSummary.EMPTY;

    LsfOutput(String file, LsfMemory site, Consumer<JobRecord> jobs) {
        this.file = file;
        this.site = site;
        this.jobs = jobs;
    }

    static boolean isOfReport(String line) {
        String text = line.strip();
        return text.startsWith("Sender: LSF System") || text.startsWith("Resource usage summary");
    }

    ReadSummary read(LineReader lines) throws IOException {
        LsfReport report = new LsfReport();
        for (String whole = lines.next(); whole != null; whole = lines.next()) {
            String line =
                    whole.substring(0, Math.min(whole.length(), LONGEST_LINE)).strip();
            if (report.hasSummary() ? !LsfReport.isFigure(line) : line.startsWith("Sender: LSF System")) {
                finish(report, lines.number());
                report = new LsfReport();
            }
            report.addLine(line);
        }
        finish(report, lines.number());
        return summary.cutShort(lines.wasCutShort());
    }

    private void finish(LsfReport report, int line) {
        if (!report.hasSummary()) {
            return;
        }
        try {
            jobs.accept(report.toJob(fallbackId(), site));
            summary = summary.plus(new ReadSummary(1, 1, 0, "", Set.of(), false));
        } catch (InputException e) {
            summary = summary.plus(new ReadSummary(
                    1, 0, 1, "the report that ends at line " + line + ": " + e.getMessage(), Set.of(), false));
        }
    }

    /** Output files are mostly named for the job's id. */
    private String fallbackId() {
        String name = Words.baseName(file);
        String number = NUMBER.matcher(name)
                .results()
                .map(found -> found.group())
                .max(Comparator.comparingInt(String::length))
                .orElse(name);
        return summary.runs() == 0 ? number : number + "-" + (summary.runs() + 1);
    }
}
