package sadvise.bridge;

import java.nio.file.Path;

/**
 * How the host was started.
 *
 * @param service whether it is the site's service, for all users, and not one user's own
 * @param siteConfig where the site config is, if there is one
 */
public record HostOptions(boolean service, Path siteConfig) {}
