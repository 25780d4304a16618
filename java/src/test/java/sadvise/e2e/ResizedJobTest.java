package sadvise.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import sadvise.lab.InProcess;
import sadvise.lab.Login;
import sadvise.lab.PrivateSlurm;
import sadvise.lab.Shell;

class ResizedJobTest {
    @Test
    void aJobThatGaveUpANodeRanForAllItsParts() {
        try (Login login = PrivateSlurm.shared().login()) {
            login.write("shrink.sh", "#!/bin/bash\nsleep 6\nscontrol update JobId=$SLURM_JOB_ID NumNodes=1\nsleep 2\n");
            String id = Login.jobId(
                    login.run("sbatch -N 2 -w n1,n2 -t 5 --mem=100M shrink.sh").ok());
            Shell.await(
                    "both parts are in accounting",
                    () -> login.run("sacct -n -P -D -X -o State -j " + id).ok().equals("RESIZING\nCOMPLETED"));
            JsonNode job = InProcess.json(InProcess.as(login).run("job", id, "--format", "json"));
            assertThat(job.get("state").asText()).isEqualTo("COMPLETED");
            assertThat(job.get("elapsed_s").asInt()).isGreaterThanOrEqualTo(8);
            assertThat(job.get("nodes").asInt()).isEqualTo(2);
        }
    }
}
