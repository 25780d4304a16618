package sadvise.summary;

import java.util.List;

/** One user's kinds of job, and how advice fared with them. Hindsight is only worked out where no advice is on record. */
public record Portrait(String user, List<Kind> kinds, Uptake uptake, Hindsight hindsight) {}
