package io.millrace.admin;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** This process's file descriptors, sockets included. Both are 0 on Windows. */
public record OpenFiles(long used, long limit) {
    public static OpenFiles count() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? new OpenFiles(unix.getOpenFileDescriptorCount(), unix.getMaxFileDescriptorCount())
                : new OpenFiles(0, 0);
    }
}
