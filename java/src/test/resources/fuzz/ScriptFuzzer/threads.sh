#!/bin/bash
#SBATCH -n 8 --mem=8 # in GB
#SBATCH --time=48:00
  #SBATCH -J "a b"
T=$((4 * 4)); export OMP_NUM_THREADS=16
#SBATCH -c 2
cd $PBS_O_WORKDIR
time conda run -n e bwa mem -t ${T} "$1" | samtools sort -@4 -o ~/a.bam
java -Xms9g -Xmx16g `date` <<-END
END
case $T in a|b) mpirun -np 64 ./a & ;; esac
