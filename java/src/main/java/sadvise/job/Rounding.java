package sadvise.job;

import java.time.Duration;

/** The round values that advice is given in. No step is more than a quarter of the value, above the smallest. */
public final class Rounding {
    private Rounding() {}

    public static Memory up(Memory amount) {
        long mib = Math.max(1, amount.mib());
        long step = memoryStepMib(mib);
        long rounded = (mib + step - 1) / step * step;
        // 1000M and 2000M are offered as 1G and 2G, and so is what would step just past them.
        long gib = (mib + 1023) / 1024 * 1024;
        return Memory.ofMib(rounded % 1000 == 0 && mib <= 4096 ? gib : Math.min(rounded, gib > 4096 ? rounded : gib));
    }

    /** The largest round value that is no more than the amount: whole GiB from 4G up. */
    public static Memory down(Memory amount) {
        long mib = amount.bytes() >> 20;
        long step = mib >= 4096 ? 1024 : mib >= 100 ? 100 : 1;
        return Memory.ofMib(Math.max(mib / step * step, mib / 1024 * 1024));
    }

    public static Duration up(Duration length) {
        long minutes = Math.max(1, (length.toSeconds() + 59) / 60);
        long step = timeStepMinutes(minutes);
        return Duration.ofMinutes((minutes + step - 1) / step * step);
    }

    private static long memoryStepMib(long mib) {
        if (mib <= 1024) {
            return mib <= 500 ? 50 : 100;
        }
        if (mib <= 4096) {
            return mib <= 2048 ? 250 : 500;
        }
        return mib <= 16 * 1024 ? 1024 : mib <= 64 * 1024 ? 2048 : 4096;
    }

    private static long timeStepMinutes(long minutes) {
        if (minutes <= 60) {
            return minutes <= 15 ? 1 : 5;
        }
        if (minutes <= 6 * 60) {
            return minutes <= 2 * 60 ? 15 : 30;
        }
        return minutes <= 24 * 60 ? 60 : minutes <= 4 * 24 * 60 ? 4 * 60 : 12 * 60;
    }
}
