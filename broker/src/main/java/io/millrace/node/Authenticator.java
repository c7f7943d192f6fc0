package io.millrace.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Password;
import io.millrace.engine.command.access.PasswordHash;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.ScramCredential;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.command.access.User;
import io.millrace.engine.view.Directory;
import io.millrace.node.access.Browsers;
import io.millrace.node.access.Gate;
import io.millrace.node.access.HashQueue;
import io.millrace.node.access.LoginSettings;
import io.millrace.node.access.Passwords;
import io.millrace.node.access.Rights;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks logins, for every protocol. Any thread may call it, and its futures complete on any. They fail with a {@link
 * RefusedException}, whose reason is {@code ACCESS_REFUSED} unless the login could not be checked.
 */
public final class Authenticator {
    private static final int MAX_PASSWORD_LENGTH = 4_096;
    private static final long CATCH_UP_SECONDS = 2;
    private static final long SEEDING_SECONDS = 8;
    private static final Logger LOG = LoggerFactory.getLogger(Authenticator.class);

    /** A password that was right, or is being checked, as a keyed digest that is worthless outside this process. */
    private record Attempt(String user, PasswordHash hash, String digest) {}

    /** Without a user, no proof is right. */
    public record Challenge(@Nullable Principal user, ScramCredential credential) {}

    private final LoginSettings settings;
    private final HashQueue hashes = new HashQueue();

    /** The last right password of each user. */
    private final Map<String, Attempt> recent = new ConcurrentHashMap<>();

    /** A thousand clients that start together with one password cost one hash. */
    private final Map<Attempt, CompletableFuture<Boolean>> underWay = new ConcurrentHashMap<>();

    private volatile @Nullable Node node;
    private volatile CompletableFuture<?> seeding = completedFuture(true);
    private byte @Nullable [] pepper;

    public Authenticator(LoginSettings settings) {
        this.settings = settings;
    }

    /** One that takes this login alone, until it is attached to a node that has users. */
    public static Authenticator only(String user, String password) {
        return new Authenticator(
                new LoginSettings(user, password, true, Passwords.MIN_SCRAM_ITERATIONS, new Browsers(List.of())));
    }

    /** Until then only the administrator in the settings can log in. */
    public void attach(Node started) {
        node = started;
    }

    public Browsers browsers() {
        return settings.browsers();
    }

    public Directory directory() {
        Node current = node;
        return current == null ? Directory.EMPTY : current.directory();
    }

    public Rights rightsOf(Principal user, String virtualHost) {
        Node current = node;
        return (current == null ? new Gate() : current.gate()).rightsOf(user, virtualHost);
    }

    public CompletableFuture<Principal> password(String name, String password, ClientDetails from) {
        if (password.length() > MAX_PASSWORD_LENGTH || (LoginSettings.isGuest(name, password) && !admitsGuest(from))) {
            return failedFuture(refuse(name, from));
        }
        return afterSeeding(() -> check(name, password, from));
    }

    private CompletableFuture<Principal> check(String name, String password, ClientDetails from) {
        Directory directory = directory();
        if (!directory.isSeeded()) {
            boolean isRight = MessageDigest.isEqual(
                    password.getBytes(UTF_8), settings.password().getBytes(UTF_8));
            return isRight && name.equals(settings.user())
                    ? completedFuture(new Principal(Principal.Kind.USER, name, Principal.NO_ID))
                    : failedFuture(refuse(name, from));
        }
        // Before the quick checks, or a guesser could tell a wrong password by the lack of a quick yes, and go on at
        // once.
        if (hashes.isFullFor(from.peerHost())) {
            return failedFuture(HashQueue.busy());
        }
        User known = directory.user(name);
        if (known != null && isKnownToMatch(known, password)) {
            return completedFuture(known.principal());
        }
        return current().thenCompose(latest -> checkSlowly(name, latest.user(name), password, from));
    }

    /** For the one message of SASL PLAIN (RFC 4616). Whom the client wishes to act for has no effect. */
    public CompletableFuture<Principal> plain(byte[] message, ClientDetails from) {
        String[] parts = new String(message, UTF_8).split("\0", 3);
        return parts.length == 3 ? password(parts[1], parts[2], from) : failedFuture(refuse("", from));
    }

    /** For a name that a client's certificate has proved. */
    public CompletableFuture<Principal> certificate(String name, ClientDetails from) {
        return find(directory -> directory.user(name))
                .thenApply(user -> user.orElseThrow(() -> refuse(name, from)).principal());
    }

    /** For a client that gives no credentials, in a protocol whose clients are then taken for guest. */
    public CompletableFuture<Principal> guest(ClientDetails from) {
        return afterSeeding(() -> mayHaveGuest(from)
                ? password(LoginSettings.GUEST, LoginSettings.GUEST, from)
                : failedFuture(refuse("gave no credentials", "this server needs credentials", from)));
    }

    /** For a front end that checks a proof itself. What this node lacks may be new, so it then catches up and looks again. */
    public <T> CompletableFuture<Optional<T>> find(Function<Directory, @Nullable T> lookUp) {
        return afterSeeding(() -> {
            T found = lookUp.apply(directory());
            return found != null
                    ? completedFuture(Optional.of(found))
                    : current().thenApply(directory -> Optional.ofNullable(lookUp.apply(directory)));
        });
    }

    /** Notes a failed login in the activity log. The refusal does not say whether there is such a user. */
    public RefusedException refuse(String name, ClientDetails from) {
        return refuse("failed to log in as '" + name + "'", "wrong user name or password", from);
    }

    /** Whether {@link #guest} is worth asking. */
    public boolean mayHaveGuest(ClientDetails from) {
        Directory directory = directory();
        return admitsGuest(from)
                && (directory.isSeeded() ? directory.user(LoginSettings.GUEST) != null : settings.namesGuest());
    }

    /** For a login by SCRAM. Who has no such credential gets one that nothing matches, and that does not give this away. */
    public CompletableFuture<Challenge> scram(String name, ScramCredential.Mechanism mechanism, ClientDetails from) {
        boolean isGuest = name.equals(LoginSettings.GUEST);
        return find(directory -> directory.user(name)).thenCompose(found -> {
            User user = found.filter(any -> !isGuest || admitsGuest(from)).orElse(null);
            ScramCredential stored = user == null ? null : user.password().scram(mechanism);
            if (user != null && stored != null) {
                return completedFuture(new Challenge(user.principal(), stored));
            }
            if (user != null && isGuest && isKnownToMatch(user, LoginSettings.GUEST)) {
                return hashes.submit(
                        from.peerHost(),
                        () -> new Challenge(
                                user.principal(),
                                Passwords.scram(mechanism, LoginSettings.GUEST, Passwords.MIN_SCRAM_ITERATIONS)));
            }
            return completedFuture(new Challenge(
                    null,
                    Passwords.decoy(
                            mechanism,
                            Passwords.hmac(256, pepper(), mechanism.label() + name),
                            settings.iterations())));
        });
    }

    private RefusedException refuse(String note, String answer, ClientDetails from) {
        Node current = node;
        if (current != null) {
            current.activity().note(from.describe(), note);
        }
        return Refusal.Reason.ACCESS_REFUSED.because(answer);
    }

    private boolean admitsGuest(ClientDetails from) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(from.peerHost());
        return settings.admitsGuestAnywhere() || (address != null && address.isLoopbackAddress());
    }

    /** For a protocol that names no virtual host, and can tell a client why it is refused only as it logs in. */
    public Principal requireEntry(Principal user, String virtualHost) {
        Directory directory = directory();
        User known = directory.user(user);
        if (user.isUser()
                && directory.isSeeded()
                && (known == null || !known.permissions().containsKey(virtualHost))) {
            throw Refusal.Reason.ACCESS_REFUSED.because(
                    "access to vhost '" + virtualHost + "' refused for user '" + user.name() + "'");
        }
        return user;
    }

    /** Hashes a new password. */
    public CompletableFuture<Password> hash(String password, ClientDetails from) {
        return hashes.submit(from.peerHost(), () -> hashHere(password));
    }

    /** The same, on the caller's thread. */
    public Password hashHere(String password) {
        return Passwords.hash(password, settings.iterations());
    }

    /**
     * Tells the cluster of the administrator in the settings, unless it is the one of this node's last start. Logins wait for
     * that. A secret password's slow hash is put off until the node is serving, and then the result does not wait for it.
     */
    public CompletableFuture<?> seed(int nodeId, ScheduledExecutorService thread, CompletableFuture<?> serving) {
        Node started = requireNonNull(node);
        SeedUser last = directory().seeds().get(nodeId);
        CompletableFuture<Optional<SeedUser>> change = settings.namesGuest()
                ? completedFuture(guestSeed(last))
                : serving.thenCompose(done -> hashes.submit("", () -> secretSeed(last)));
        CompletableFuture<?> told = change.thenCompose(seed -> seed.isEmpty()
                        ? completedFuture(Reply.DONE)
                        : Visit.make(
                                started, new Connect(Connect.NO_HOST, ""), thread, caller -> caller.call(seed.get())))
                .exceptionally(failure -> {
                    LOG.warn("The cluster was not told of the administrator in the settings: {}", failure.getMessage());
                    return Reply.DONE;
                });
        seeding = told;
        return settings.namesGuest() ? told : completedFuture(true);
    }

    /** The directory once this node has all that was confirmed anywhere before now, or has waited long enough. */
    public CompletableFuture<Directory> current() {
        Node current = node;
        return current == null
                ? completedFuture(Directory.EMPTY)
                : current.catchUp()
                        .completeOnTimeout(true, CATCH_UP_SECONDS, TimeUnit.SECONDS)
                        .thenApply(done -> directory());
    }

    private Optional<SeedUser> guestSeed(@Nullable SeedUser last) {
        return last != null && last.isDefault()
                ? Optional.empty()
                : Optional.of(new SeedUser(
                        settings.user(), new Password(Passwords.quickHash(settings.password()), List.of()), true));
    }

    private Optional<SeedUser> secretSeed(@Nullable SeedUser last) {
        boolean isSame = last != null
                && last.name().equals(settings.user())
                && Passwords.matches(last.password().hash(), settings.password());
        SeedUser seed =
                isSame ? requireNonNull(last) : new SeedUser(settings.user(), hashHere(settings.password()), false);
        recent.put(seed.name(), attempt(seed.name(), seed.password().hash(), settings.password()));
        return isSame ? Optional.empty() : Optional.of(seed);
    }

    /** A cluster that has lost its majority must still let its operator in, so the wait has an end. */
    private <T> CompletableFuture<T> afterSeeding(Supplier<CompletableFuture<T>> login) {
        CompletableFuture<?> told = seeding;
        return told.isDone()
                ? login.get()
                : told.thenApply(done -> true)
                        .completeOnTimeout(true, SEEDING_SECONDS, TimeUnit.SECONDS)
                        .thenCompose(done -> login.get());
    }

    private boolean isKnownToMatch(User user, String password) {
        PasswordHash hash = user.password().hash();
        return Passwords.isSlow(hash)
                ? attempt(user.name(), hash, password).equals(recent.get(user.name()))
                : Passwords.matches(hash, password);
    }

    private CompletableFuture<Principal> checkSlowly(
            String name, @Nullable User user, String password, ClientDetails from) {
        Attempt attempt =
                attempt(name, user == null ? PasswordHash.NONE : user.password().hash(), password);
        CompletableFuture<Boolean> check = underWay.computeIfAbsent(
                attempt, absent -> hashes.submit(from.peerHost(), () -> check(attempt, password)));
        return check.whenComplete((isRight, failure) -> underWay.remove(attempt, check))
                .thenApply(isRight -> {
                    if (user == null || !isRight) {
                        throw refuse(name, from);
                    }
                    return user.principal();
                });
    }

    private boolean check(Attempt attempt, String password) {
        if (Passwords.matches(attempt.hash(), password)) {
            recent.keySet().retainAll(directory().usersByName().keySet());
            recent.put(attempt.user(), attempt);
            return true;
        }
        if (!Passwords.isSlow(attempt.hash())) {
            // A refusal takes as long whether or not there is such a user.
            Passwords.waste(settings.iterations());
        }
        return false;
    }

    private Attempt attempt(String user, PasswordHash hash, String password) {
        return new Attempt(user, hash, HexFormat.of().formatHex(Passwords.hmac(256, pepper(), password)));
    }

    private synchronized byte[] pepper() {
        if (pepper == null) {
            pepper = Passwords.randomBytes(32);
        }
        return pepper;
    }
}
