package sadvise.script.submit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScriptBodyTest {
    private static final String SCRIPT = "#!/bin/bash\n#SBATCH --mem=4G\nfit 'a # b' ${#x}\n";

    @Test
    void digestIgnoresDirectivesCommentsAndBlankLines() {
        assertThat(ScriptBody.digest("#!/bin/bash\n#SBATCH --mem=9G\n\n# new\n  fit 'a # b' ${#x} # why\n"))
                .isEqualTo(ScriptBody.digest(SCRIPT));
        assertThat(ScriptBody.digest(SCRIPT.replace("# b", "# c"))).isNotEqualTo(ScriptBody.digest(SCRIPT));
    }
}
