# Prometheus alert rules. Every replica exports the same group series, hence "max by".
groups:
  - name: planner
    rules:
      - alert: ConsumerGroupDrifted
        expr: max by (cluster, group) (planner_group_drift) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} does not run its approved plan"
      - alert: ConsumerGroupStalled
        expr: max by (cluster, group) (planner_group_problem{code="stalled-consumer"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "a consumer of {{ $labels.group }} has stopped committing while messages wait"
      - alert: ConsumerGroupLagging
        # The checks apply the group's own thresholds, and pass over lag that is falling.
        expr: max by (cluster, group) (planner_group_problem{code=~"high-lag|sustained-lag"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} has high lag that is not falling"
      - alert: ConsumerGroupShortOfMembers
        expr: max by (cluster, group) (planner_group_active_members / planner_group_expected_members) < 0.9
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} runs {{ $value | humanizePercentage }} of its expected members"
      - alert: ConsumerGroupUneven
        expr: max by (cluster, group) (planner_group_imbalance) > 1.5
        for: 1h
        labels: {severity: info}
        annotations:
          summary: 'the busiest consumer of {{ $labels.group }} carries {{ $value | printf "%.2f" }} times its share'
      - alert: ConsumerGroupRebalancingOften
        expr: max by (cluster, group) (increase(planner_group_rebalances_total[1h])) > 3.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} rebalanced more than 3 times in an hour"
      - alert: ConsumerGroupUnknown
        expr: max by (cluster, group) (planner_group_unknown) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} cannot be judged, so its other alerts are silent"
      - alert: PlanAwaitsReview
        expr: time() - max by (cluster, group) (planner_group_awaiting_review_since_seconds) > 86400
        labels: {severity: info}
        annotations:
          summary: "a plan for {{ $labels.group }} has awaited review for a day"
      - alert: PlannerWatcherStopped
        expr: time() - max by (cluster) (planner_watch_finished_seconds) > 600
        labels: {severity: warning}
        annotations:
          summary: "no pass over cluster {{ $labels.cluster }} has finished for 10 minutes"
      - alert: PlannerDatabaseDown
        expr: max(planner_database_up) == 0 or absent(planner_database_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "no planner replica can read its database"
