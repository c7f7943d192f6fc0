/** One sorted table: changes in memory, over what the last checkpoint wrote. */
@NullMarked
package io.millrace.store.table;

import org.jspecify.annotations.NullMarked;
