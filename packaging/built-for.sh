# shellcheck shell=bash
# What the native programs in a tree need of the system that runs them.

# slurm_series TREE: prints the series whose headers they were built with, such as 24.11.
slurm_series() { "$1/bin/sadvised" --version | sed -E 's/.*built for Slurm ([0-9]+\.[0-9]+).*/\1/'; }

# newest_glibc TREE: prints the newest version of glibc that they or the JNI libraries name, such as 2.28.
newest_glibc() {
  objdump -T "$1"/{bin/sadvised,lib/sadvise.so,lib/sadvise/sadvise-epilog} "$1"/lib/sadvise/native/*.so |
    grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1
}
