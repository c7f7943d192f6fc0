package io.millrace.faults;

/** A story that a run plays on three fresh nodes. The run then drains the queues and checks the history. */
interface Scenario {
    void play(Stage stage);

    default Launch launch() {
        return Launch.launcher();
    }

    default Cluster.Links links() {
        return Cluster.Links.DIRECT;
    }
}
