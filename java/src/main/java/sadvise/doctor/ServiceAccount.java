package sadvise.doctor;

import sadvise.job.InputException;
import sadvise.system.NameService;

/** The site config may give the service's account as a name or as a uid. */
final class ServiceAccount {
    private ServiceAccount() {}

    static String nameOf(String account) {
        try {
            return account.matches("\\d+") ? NameService.user(account).name() : account;
        } catch (InputException nameless) {
            return account;
        }
    }
}
