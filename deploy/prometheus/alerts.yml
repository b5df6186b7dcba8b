groups:
  - name: elicit
    rules:
      - alert: ElicitNoLeader
        expr: absent(elicit_leader == 1)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No coordinator leads, so no session advances. Check `elicit serve` and its broker.

      - alert: ElicitLogFailing
        expr: sum(increase(elicit_log_errors_total[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: Appends to the log have failed. Check the broker's disk and the coordinator's messages.

      - alert: ElicitLogSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(elicit_log_append_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Answers wait over a quarter of a second for the broker's disk.

      - alert: ElicitSessionHasNoWorker
        expr: max by (session) (elicit_workers_busy + elicit_workers_idle) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: No worker serves session {{ $labels.session }}.

      - alert: ElicitTaskStuck
        expr: max by (session) (elicit_oldest_task_seconds and elicit_workers_busy > 0) > 3600
        labels: {severity: warning}
        annotations:
          summary: A task of session {{ $labels.session }} has been open for over an hour.

      - alert: ElicitTasksSetAside
        expr: sum(increase(elicit_tasks_set_aside_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Tasks kept failing and were set aside. `elicit log SESSION` has their errors.

      - alert: ElicitWorkerFailing
        expr: |
          sum by (instance) (rate(elicit_worker_tasks_total{outcome="failed"}[5m]))
            / sum by (instance) (rate(elicit_worker_tasks_total[5m])) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over a tenth of the tasks fail on {{ $labels.instance }}.
