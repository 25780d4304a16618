#/bin/bash
#SBATCH –mem=1.5G -t 2h
#SBATCH -N 2 --gres=gpu:a:2 --array=1-9:2%3
#SBTACH -o $USER.log
#SBATCH --cpus_per_task = 16
#PBS -l select=2:ncpus=8:mpiprocs=2:mem=1gb,nodes=1:ppn=2
#BSUB -W 2:00 -R x
apptainer exec i.sif STAR --runThreadN 2
