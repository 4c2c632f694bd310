package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** The four servers of a pipeline. */
public record Stack(Database database, Search search, Broker broker, Worker worker) implements AutoCloseable {
    /** Starts, side by side, the kinds that the system properties select, with the packaged plugin. */
    public static Stack start(String... databaseFlags) {
        FutureTask<Database> database = meanwhile(() -> Database.start(Database.Kind.selected(), databaseFlags));
        FutureTask<Search> search = meanwhile(() -> Search.start(Search.Kind.selected()));
        Broker broker = Broker.start(Broker.selectedVersion());
        Worker worker = Worker.start(broker);
        return new Stack(
                attempt("start the database", database::get),
                attempt("start the search node", search::get),
                broker,
                worker);
    }

    public Stack with(Database other) {
        return new Stack(other, search, broker, worker);
    }

    public Stack with(Search other) {
        return new Stack(database, other, broker, worker);
    }

    public Stack with(Worker other) {
        return new Stack(database, search, broker, other);
    }

    public List<Server> servers() {
        return List.of(worker, broker, search, database);
    }

    @Override
    public void close() {
        servers().forEach(Server::close);
    }

    private static <T> FutureTask<T> meanwhile(Supplier<T> start) {
        FutureTask<T> task = new FutureTask<>(start::get);
        new Thread(task, "testbed-start").start();
        return task;
    }
}
