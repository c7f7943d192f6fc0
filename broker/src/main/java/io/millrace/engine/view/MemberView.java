package io.millrace.engine.view;

import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.MemberRef;

public interface MemberView {
    MemberRef ref();

    ClientInfo client();

    /** It rises with each command that shows the member to be alive, and when a wait of its ends. */
    long turn();

    /** Whether we owe it an answer, so that its silence means nothing. */
    boolean isWaiting();

    int sessionMillis();
}
