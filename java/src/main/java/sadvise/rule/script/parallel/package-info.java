/** Rules about threads, ranks and launchers. */
@NullMarked
package sadvise.rule.script.parallel;

import org.jspecify.annotations.NullMarked;
