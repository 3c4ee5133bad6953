# Two topics whose names hash to the same subtask: 8 partitions at parallelism 8, and half the subtasks get none.
#   planner simulate examples/flink.yaml
#   planner owners examples/flink.yaml --consumer 4
name: billing
parallelism: 8
topics:
  - {name: orders, partitions: 4}
  - {name: payments, partitions: 4}
