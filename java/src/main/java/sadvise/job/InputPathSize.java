package sadvise.job;

/**
 * The size of a file, or of the files in a directory or that match a pattern.
 *
 * @param bytes negative when no file was found
 * @param complete false when some of it was out of reach or past a limit, so that the bytes are only a lower bound
 */
public record InputPathSize(String path, long bytes, boolean complete) {}
