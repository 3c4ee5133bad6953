# A job that ran at parallelism 3 is restored from a savepoint at 4. Two partitions can go either way.
#   planner simulate examples/flink-rescale.yaml
#   planner owners examples/flink-rescale.yaml --partition test-topic-8
name: billing
parallelism: 4
topics:
  - {name: test-topic, partitions: 12}
previous:
  "0": {test-topic: [0, 3, 6, 9]}
  "1": {test-topic: [1, 4, 7, 10]}
  "2": {test-topic: [2, 5, 8, 11]}
