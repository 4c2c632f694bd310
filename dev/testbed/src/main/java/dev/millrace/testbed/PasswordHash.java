package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.util.Base64;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A password as Elasticsearch's file realm stores it. */
final class PasswordHash {
    private static final int ROUNDS = 1000;

    private PasswordHash() {}

    static String of(String password) {
        byte[] salt = new byte[32];
        PBEKeySpec key = new PBEKeySpec(password.toCharArray(), salt, ROUNDS, 256);
        byte[] hash = attempt(
                "hash a password",
                () -> SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                        .generateSecret(key)
                        .getEncoded());
        Base64.Encoder base64 = Base64.getEncoder();
        return "{PBKDF2}" + ROUNDS + "$" + base64.encodeToString(salt) + "$" + base64.encodeToString(hash);
    }
}
