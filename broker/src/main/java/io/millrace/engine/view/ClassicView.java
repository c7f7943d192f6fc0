package io.millrace.engine.view;

import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import java.util.List;

/** A group whose members join it generation by generation. */
public interface ClassicView extends MembershipView {
    interface Member extends MemberView {
        Offer offer();

        byte[] assignment();
    }

    /** The one that its members have chosen, or empty. */
    String protocol();

    int generation();

    List<? extends Member> admitted();

    /** Refuses one who is not a member of the present generation. */
    void checkGeneration(MemberRef member, int generation);
}
