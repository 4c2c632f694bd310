package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.aws.AwsCredentialsException;
import java.io.IOException;

/** A request to Elasticsearch failed. {@link RetryRules} has decided whether the caller should try it again. */
public final class SearchException extends RuntimeException {
    private final int status;
    private final boolean isRetriable;
    private final boolean affectsOneIndex;

    /** Reports an answer that is partial or unreadable, which is always worth a retry. */
    public SearchException(String message) {
        this(message, true);
    }

    public SearchException(String message, boolean isRetriable) {
        this(message, 0, isRetriable, false);
    }

    /** Reports an error of the server's. The message must not quote a document. */
    public SearchException(String message, int status, JsonNode error) {
        this(
                message + (status == 401 ? " Give the connector valid credentials." : ""),
                status,
                RetryRules.isRetriable(status, error),
                RetryRules.affectsOneIndex(status, error));
    }

    private SearchException(String message, int status, boolean isRetriable, boolean affectsOneIndex) {
        super(message);
        this.status = status;
        this.isRetriable = isRetriable;
        this.affectsOneIndex = affectsOneIndex;
    }

    static SearchException noAnswer(IOException failure) {
        if (failure instanceof AwsCredentialsException) {
            return new SearchException(String.valueOf(failure.getMessage()));
        }
        return RetryRules.isRetriable(failure)
                ? new SearchException("The cluster does not answer (" + failure + ").")
                : new SearchException(ConnectionCheck.distrust(failure), false);
    }

    public boolean isRetriable() {
        return isRetriable;
    }

    public boolean affectsOneIndex() {
        return affectsOneIndex;
    }

    /** Whether the cluster does not accept our credentials, or we do not accept its certificate. */
    public boolean isLoginFailure() {
        return !isRetriable && (status == 401 || status == 0);
    }

    public boolean lacksPrivilege() {
        return !isRetriable && status == 403;
    }

    /** The message, with the caller's remedy added if a privilege is missing. */
    public String explain(String privilegeRemedy) {
        return getMessage() + (lacksPrivilege() ? " " + privilegeRemedy : "");
    }
}
