/** Rules on what a script does with its GPUs, and on the launchers of distributed training. */
@NullMarked
package sadvise.rule.script.gpu;

import org.jspecify.annotations.NullMarked;
