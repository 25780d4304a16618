/** The steps of workflows: how an engine's jobs are recognised, and the engine's own words for a request. */
@NullMarked
package sadvise.script.workflow;

import org.jspecify.annotations.NullMarked;
