# Java's cooperative-sticky passes this group's partitions back and forth without end.
strategy: cooperative-sticky
static: true
topics:
  - {name: Zones, partitions: 4, racks: [[b], [c], [c], [a]]}
  - {name: t2, partitions: 10, racks: [[b], [c], [b], [c], [c], [a], [b], [b], [a], [a]]}
consumers:
  - {id: c7, topics: [t2], rack: b}
  - {id: Z0, topics: [t2], rack: d}
  - {id: Z11}
  - {id: pod_3, rack: c}
  - {id: app-1-11, topics: [Zones], rack: d}
previous:
  Z0: {t2: [0, 1, 4]}
  Z11: {t2: [5, 8, 9]}
  app-1-11: {Zones: [0, 1, 2]}
  c7: {t2: [2, 6, 7]}
  pod_3: {Zones: [3], t2: [3]}
