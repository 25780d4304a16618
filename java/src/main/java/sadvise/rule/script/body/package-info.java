/** What a script's commands do with CPUs and nodes. */
@NullMarked
package sadvise.rule.script.body;

import org.jspecify.annotations.NullMarked;
