package sadvise.rule.script.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class LauncherNodesTest {
    private static final String TWO = "#SBATCH -N2 --gres=gpu:4¶";
    private static final String MEET = " --rdzv_backend=c10d --rdzv_endpoint=$(hostname):29500 train.py";

    private final Scripts scripts = new Scripts(new LauncherNodes());

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "torchrun --nnodes=2 --nproc_per_node=4 train.py | put srun before it",
                "N=$SLURM_NNODES¶python -u -m torch.distributed.run --nnodes $N train.py | told of 2 nodes",
                "H=$(srun -N1 -n1 hostname -i)¶torchrun --nnodes=${SLURM_JOB_NUM_NODES} t.py | put srun before it",
                "A=\"--nproc_per_node 4 \\¶ --nnodes 2\"¶torchrun $A train.py | put srun before it",
                "accelerate launch --num_machines 2 --num_processes 8 train.py | accelerate is told of 2",
                "fabric run train.py --num-nodes=2 --devices=4 | fabric is told of 2",
                "deepspeed --num_gpus 4 train.py | no --hostfile",
                "python -m torch.distributed.launch --nproc_per_node=4 train.py | runs on the first alone",
                "srun torchrun --nnodes=4 --rdzv_backend=c10d train.py | srun starts it on 2",
                "srun torchrun --nnodes=2 --node_rank=$SLURM_PROCID train.py | read before srun starts",
                "srun torchrun --nnodes=2 --rdzv_backend=c10d --rdzv_endpoint=localhost:29500 t.py | write $(hostname) for localhost",
                "srun torchrun --nnodes=2 --master_addr=$H train.py | gets rank 0"
            })
    void saysWhatIsMissing(String body, String said) {
        assertThat(scripts.finding(TWO + body).message()).contains(said);
    }

    @Test
    void addsSrunOnlyWhereNothingElseIsMissing() {
        scripts.assertRepairs(TWO + "A=1 torchrun --nnodes=2" + MEET, TWO + "A=1 srun torchrun --nnodes=2" + MEET);
        scripts.assertLeavesToUser(TWO + "torchrun --nnodes=2 --node_rank=0 train.py");
        scripts.assertLeavesToUser(TWO + "time torchrun --nnodes=2" + MEET);
        scripts.assertLeavesToUser("#SBATCH -N2 --ntasks-per-node=4¶torchrun --nnodes=2" + MEET);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun torchrun --nnodes=$SLURM_NNODES" + MEET,
                "srun bash -c 'torchrun --nnodes=2 --node_rank=$SLURM_PROCID train.py'",
                "srun torchrun --nnodes=2 $ARGS train.py",
                "if one; then H=localhost; fi¶srun torchrun --nnodes=2 --rdzv_backend=c10d --rdzv_endpoint=$H t.py",
                "srun torchrun --nnodes=1:2" + MEET,
                "for i in 0 1; do srun -N1 -n1 torchrun --nnodes=2 --node_rank=$i t.py & done; wait",
                "ssh $OTHER ./worker¶torchrun --nnodes=2 --node_rank=0 train.py",
                "f() { torchrun --nnodes=2 t.py; }¶export -f f¶srun bash -c f",
                "deepspeed --hostfile hosts train.py",
                "accelerate launch --config_file ds.yaml --num_machines 2 train.py",
                "srun accelerate launch --config_file c.yaml --num_machines 2 train.py"
            })
    void staysSilent(String body) {
        assertThat(scripts.findings(TWO + body)).isEmpty();
    }

    @Test
    void letsJobsOfOneNodeJoinUp() {
        assertThat(scripts.findings("#SBATCH -N1¶torchrun --nnodes=2 --node_rank=$1 t.py"))
                .isEmpty();
        assertThat(scripts.finding("#SBATCH -N1¶torchrun --nnodes=2 t.py").message())
                .contains("the job has one");
    }
}
