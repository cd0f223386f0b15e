import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import weka.classifiers.trees.J48;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/** For each ARFF file, prints the fewest seconds that a warm J48 takes to fit it. */
public class TimeJ48 {
    static final ThreadMXBean CLOCK = ManagementFactory.getThreadMXBean();

    static double fastest(Instances table, double budget) throws Exception {
        double best = Double.MAX_VALUE;
        for (double spent = 0; spent < budget; ) {
            // The thread's own time leaves out garbage collection and compilation, to Weka's advantage.
            long start = CLOCK.getCurrentThreadCpuTime();
            new J48().buildClassifier(table);
            double seconds = (CLOCK.getCurrentThreadCpuTime() - start) / 1e9;
            best = Math.min(best, seconds);
            spent += seconds;
        }
        return best;
    }

    static Instances read(String path) throws Exception {
        Instances table = DataSource.read(path);
        table.setClassIndex(table.numAttributes() - 1);
        return table;
    }

    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            Instances table = read(path);
            if (table.numInstances() < 10_000) fastest(table, 0.05);
        }
        for (String path : paths) System.out.println(fastest(read(path), 0.1));
    }
}
