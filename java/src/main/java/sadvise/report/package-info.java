/** Writes summaries of history: as text, CSV and JSON, as settings for other tools, and as one HTML page. */
@NullMarked
package sadvise.report;

import org.jspecify.annotations.NullMarked;
