package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.BAD_SESSION_TIMEOUT;
import static io.millrace.engine.command.Refusal.Reason.NO_COMMON_PROTOCOL;

import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.Offer;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which offers a classic group can take, and which protocol it then speaks. */
final class ClassicRules {
    private static final int MAX_PROTOCOLS = 32;

    private ClassicRules() {}

    static void checkOffer(Offer offer, GroupRules rules) {
        if (offer.sessionMillis() < rules.minSessionMillis() || offer.sessionMillis() > rules.maxSessionMillis()) {
            throw BAD_SESSION_TIMEOUT.because("the session time-out must be from " + rules.minSessionMillis() + " to "
                    + rules.maxSessionMillis() + " ms, not " + offer.sessionMillis());
        }
        if (offer.protocolType().isEmpty()
                || offer.protocols().isEmpty()
                || offer.protocols().size() > MAX_PROTOCOLS) {
            throw NO_COMMON_PROTOCOL.because(
                    "a member needs a protocol type, and from 1 to " + MAX_PROTOCOLS + " protocols");
        }
    }

    static void checkFits(String group, Offer offer, List<ClassicMember> others) {
        boolean sameType =
                others.isEmpty() || others.get(0).offer().protocolType().equals(offer.protocolType());
        if (!sameType || common(offer, others).isEmpty()) {
            throw NO_COMMON_PROTOCOL.because(
                    "the members of group '" + group + "' share no protocol with the one that joins");
        }
    }

    /** Each member votes for the first of its protocols that all have. A tie goes by the leader's preference. */
    static String elect(ClassicMember leader, List<ClassicMember> members) {
        List<String> candidates = common(leader.offer(), members);
        Map<String, Integer> votes = new HashMap<>();
        for (ClassicMember member : members) {
            member.offer().protocols().stream()
                    .map(Offer.Protocol::name)
                    .filter(candidates::contains)
                    .findFirst()
                    .ifPresent(choice -> votes.merge(choice, 1, Integer::sum));
        }
        int most = Collections.max(votes.values());
        return candidates.stream()
                .filter(name -> votes.getOrDefault(name, 0) == most)
                .findFirst()
                .orElseThrow();
    }

    private static List<String> common(Offer offer, List<ClassicMember> members) {
        return offer.protocols().stream()
                .map(Offer.Protocol::name)
                .filter(name ->
                        members.stream().allMatch(member -> member.offer().metadata(name) != null))
                .toList();
    }
}
