package dev.millrace.aws;

import java.io.IOException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * There are no AWS credentials to sign with. The SDK reports a passing outage of their source just as it reports a
 * missing source, so validation refuses this and a running task waits.
 */
public final class AwsCredentialsException extends IOException {
    AwsCredentialsException(String remedy, SdkException cause) {
        super("No AWS credentials could be had. " + remedy + " The AWS SDK says: " + cause.getMessage());
    }
}
