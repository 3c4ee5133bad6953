# review-before.yaml with a fourth worker and smaller polls.
name: payments
strategy: range
static: true
topics:
  - name: orders
    partitions: 12
    load: [420, 380, 80, 240, 40, 310, 95, 180, 60, 220, 150, 35]
consumers:
  - {id: worker, replicas: 4, capacity: 1300}
settings:
  max.poll.records: 200
