/** Limits as a job_submit.lua. */
@NullMarked
package sadvise.render.lua;

import org.jspecify.annotations.NullMarked;
