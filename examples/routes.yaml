# Three classes of producer on one topic. The big machine reads the heaviest, and a canary reads a slice of its own.
name: shipping
topics:
  - name: parcels
    partitions: 6
    routes:
      - {name: bulk, weight: 3}
      - {name: retail, weight: 2}
      - {name: trial, weight: 1}
consumers:
  - {id: big, weight: 3, routes: [bulk]}
  - {id: canary, routes: [trial]}
  - {id: worker, replicas: 2}
