package sadvise.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sadvise.history.Run;
import sadvise.job.InputException;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.slurm.accounting.ReadSummary;

/** Made-up records in the forms that PBS and LSF write. */
public final class Logs {
    private Logs() {}

    /** A job called align that asked PBS Pro for 16 CPUs, 128 GB and a day, and ran for an hour on the given day. */
    public static String pro(int day, long usedKib, int status) {
        long start = 1_735_689_600L + day * 86_400L;
        return "01/02/2025 10:00:00;E;" + (100 + day)
                + ".head;user=u group=g account=\"the lab\" project=_pbs_project_default jobname=align queue=workq ctime="
                + start + " start=" + start
                + " exec_host=n1/0*16 exec_vnode=(n1:ncpus=16:mem=134217728kb) Resource_List.mem=128gb Resource_List.ncpus=16 Resource_List.nodect=1"
                + " Resource_List.select=1:ncpus=16:mem=128gb Resource_List.walltime=24:00:00 end=" + (start + 3600)
                + " Exit_status=" + status
                + " resources_used.cput=03:30:00 resources_used.mem=" + usedKib
                + "kb resources_used.walltime=01:00:00 run_count=1\n";
    }

    /** LSF's report of a job that held 4 slots and 4 GB, and used 173 s of CPU in 103 s. */
    public static String lsf(int id, String name, int usedMib, String ending) {
        return """
                Sender: LSF System <lsfadmin@n1>
                Subject: Job ID: <NAME> in cluster <old> Done

                Job <NAME> was submitted from host <login> by user <u> in cluster <old> at Thu Jan  2 09:00:00 2025
                Job was executed on host(s) <4*n1>, in queue <normal>, as user <u> in cluster <old> at Thu Jan  2 09:01:00 2025
                </home/u> was used as the home directory.
                Started at Thu Jan  2 09:01:00 2025
                Terminated at Thu Jan  2 09:02:43 2025

                Your job looked like:

                ------------------------------------------------------------
                # LSBATCH: User input
                #!/bin/sh
                #BSUB -n 4 -W 2:00
                ./work --token secret
                ------------------------------------------------------------

                ENDING

                Resource usage summary:

                    CPU time :                                   173.00 sec.
                    Max Memory :                                 USED MB
                    Total Requested Memory :                     4096.00 MB
                    Max Swap :                                   -
                    Run time :                                   103 sec.

                The output (if any) follows:
                """.replace("ID", Integer.toString(id))
                .replace("USED", Integer.toString(usedMib))
                .replace("ENDING", ending)
                .replace("NAME", name);
    }

    static List<Run> read(byte[] bytes) throws IOException, InputException {
        List<Run> runs = new ArrayList<>();
        ReadSummary tally = new HistoryFiles(null, () -> LsfMemory.USUAL, note -> {})
                .read("job.77.out", new ByteArrayInputStream(bytes), job -> runs.add(job.run()));
        assertThat(tally.runs()).isEqualTo(runs.size());
        return runs;
    }

    static List<Run> read(String text) throws IOException, InputException {
        return read(text.getBytes(UTF_8));
    }
}
