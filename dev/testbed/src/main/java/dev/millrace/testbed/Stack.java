package dev.millrace.testbed;

import java.util.List;

/** The four servers of a pipeline. */
public record Stack(Database database, Search search, Broker broker, Worker worker) implements AutoCloseable {
    /** Starts, side by side, the kinds that the system properties select, with the packaged plugin. */
    public static Stack start(String... databaseFlags) {
        Meanwhile<Database> database = Meanwhile.get(() -> Database.start(Database.Kind.selected(), databaseFlags));
        Meanwhile<Search> search = Meanwhile.get(() -> Search.start(Search.Kind.selected()));
        Broker broker = Broker.start(Broker.selectedVersion());
        Worker worker = Worker.start(broker);
        return new Stack(database.await(), search.await(), broker, worker);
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
}
