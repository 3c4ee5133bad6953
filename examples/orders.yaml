# Three consumers of unequal speed on two topics with uneven traffic.
name: payments
topics:
  - name: orders
    partitions: 12
    load: [900, 120, 80, 640, 40, 310, 95, 480, 60, 220, 150, 35] # messages/s of each partition
  - name: refunds
    partitions: 3
    rate: 90 # messages/s of the whole topic
consumers:
  - {id: big, weight: 3}
  - {id: mid, weight: 2}
  - {id: small, weight: 1}
