"""The task of every example workflow: holds so many MiB for long enough to be sampled."""
import sys
import time


def hold(mib):
    block = b"x" * (mib << 20)
    time.sleep(6)
    return len(block) >> 20


if __name__ == "__main__":
    print(hold(int(sys.argv[1])))
