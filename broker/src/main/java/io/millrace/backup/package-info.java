/** Backups as folders: taking one, restoring it, and checking it or a data folder for damage. */
@NullMarked
package io.millrace.backup;

import org.jspecify.annotations.NullMarked;
