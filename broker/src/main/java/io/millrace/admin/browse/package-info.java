/** The routes that show, take and repair messages. */
@NullMarked
package io.millrace.admin.browse;

import org.jspecify.annotations.NullMarked;
