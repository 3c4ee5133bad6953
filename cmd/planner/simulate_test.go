package main

import "testing"

const (
	whatIfExample  = "../../examples/what-if.yaml"
	rescaleExample = "../../examples/flink-rescale.yaml"
)

func TestSimulateShowsStepsAndOpenPartitions(t *testing.T) {
	invoke(t, []string{"simulate", whatIfExample}, 0, "Step 2: worker scales to 5", "paused, in this sample: 16 (", "What the events cost")
	invoke(t, []string{"simulate", rescaleExample, "-o", "markdown"}, 0, "but for 2 open partitions", "| test-topic-8 | 2 or 3 |")
}

func TestCompareShowsEachConfig(t *testing.T) {
	invoke(t, []string{"compare", whatIfExample}, 0, "range (current)", "HANDOVERS", "group.remote.assignor=uniform", "flink is left out")
	invoke(t, []string{"compare", "../../examples/flink.yaml", "-o", "markdown"}, 0, "| flink (current) | exact | 2.000 | 2.000 | 4 | 0 |")
}

func TestOwnersSaysHowSureItIs(t *testing.T) {
	invoke(t, []string{"owners", rescaleExample, "--consumer", "0", "--consumer", "3", "--partition", "test-topic-8,test-topic-5"}, 0,
		"subtask 0 owns test-topic 0,6,9\n", "subtask 3 owns test-topic 2,5 for sure, and may own some of test-topic 8,11",
		"test-topic-5 belongs to subtask 3\n", "test-topic-8 belongs to subtask 2 or 3")
	invoke(t, []string{"owners", whatIfExample, "--consumer", "worker-0", "--partition", "orders-1"}, 0,
		"what consumer worker-0 owns cannot be predicted", "the owner of orders-1 cannot be predicted")
	invoke(t, []string{"owners", rescaleExample}, 1, "give --consumer or --partition")
}
