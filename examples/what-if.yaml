# A week in the life of a group: a deploy, a scale-out, a lost pod and a larger topic.
#   planner simulate examples/what-if.yaml
#   planner compare examples/what-if.yaml
name: checkout
strategy: range
topics:
  - {name: orders, partitions: 12, rate: 1200}
  - {name: refunds, partitions: 4, rate: 80}
consumers:
  - {id: worker, replicas: 3}
events:
  - rolling_restart: true
  - scale: {consumer: worker, replicas: 5}
  - leave: worker-1
  - grow: {name: orders, partitions: 16}
