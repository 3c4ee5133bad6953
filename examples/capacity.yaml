# How many consumers does this group need for half as much traffic again, even after it loses one?
name: payments
strategy: range
topics:
  - name: orders
    partitions: 12
    load: [420, 380, 80, 240, 40, 310, 95, 180, 60, 220, 150, 35] # messages/s of each partition
consumers:
  - {id: worker, replicas: 4}
sizing:
  consumer_capacity: 1600 # messages/s
  growth: 1.5
  survive_loss: true
  backlog: 500000 # messages
