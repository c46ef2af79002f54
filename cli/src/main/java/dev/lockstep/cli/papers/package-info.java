/** The figures of the five papers, each from a program that runs on the simulator. */
@NullMarked
package dev.lockstep.cli.papers;

import org.jspecify.annotations.NullMarked;
