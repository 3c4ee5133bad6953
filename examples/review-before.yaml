# A group as it runs today. review-after.yaml proposes a change to it.
name: payments
strategy: range
static: true
topics:
  - name: orders
    partitions: 12
    load: [420, 380, 80, 240, 40, 310, 95, 180, 60, 220, 150, 35]
consumers:
  - {id: worker, replicas: 3, capacity: 1300}
settings:
  max.poll.records: 500
