package sadvise.mail;

import sadvise.lab.PrivateSlurm;
import sadvise.store.sql.Database;
import sadvise.store.sql.MariaDb;

class MariaDbMailerTest extends MailerTest {
    private final String url = PrivateSlurm.shared().newDatabase();

    @Override
    Database database() {
        return new MariaDb(url, "root", null);
    }
}
