# promtool test rules deploy/prometheus/alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: a standby takes over, and then it too goes
    interval: 1m
    input_series:
      - {series: 'elicit_leader{instance="a"}', values: 1 1 stale}
      - {series: 'elicit_leader{instance="b"}', values: 0 0 1 1 1 0x5}
    alert_rule_test:
      - {eval_time: 4m, alertname: ElicitNoLeader}
      - eval_time: 7m
        alertname: ElicitNoLeader
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No coordinator leads, so no session advances. Check `elicit serve` and its broker.

  - name: one failed append and one task set aside, each forgotten in time
    interval: 1m
    input_series:
      - {series: elicit_log_errors_total, values: 0x4 1x30}
      - {series: elicit_tasks_set_aside_total, values: 0x4 1x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: ElicitLogFailing}
      - {eval_time: 4m, alertname: ElicitTasksSetAside}
      - eval_time: 6m
        alertname: ElicitLogFailing
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Appends to the log have failed. Check the broker's disk and the coordinator's messages.
      - eval_time: 6m
        alertname: ElicitTasksSetAside
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Tasks kept failing and were set aside. `elicit log SESSION` has their errors.
      - {eval_time: 25m, alertname: ElicitLogFailing}
      - {eval_time: 25m, alertname: ElicitTasksSetAside}

  - name: the disk slows down after a quarter of an hour
    interval: 1m
    input_series:
      - {series: 'elicit_log_append_seconds_bucket{le="0.01"}', values: 0+100x15 1500x20}
      - {series: 'elicit_log_append_seconds_bucket{le="1"}', values: 0+100x36}
      - {series: 'elicit_log_append_seconds_bucket{le="+Inf"}', values: 0+100x36}
    alert_rule_test:
      - {eval_time: 20m, alertname: ElicitLogSlow}
      - eval_time: 30m
        alertname: ElicitLogSlow
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Answers wait over a quarter of a second for the broker's disk.

  - name: one session is deserted, one is stuck and one is well
    interval: 1m
    input_series:
      - {series: 'elicit_workers_busy{session="deserted"}', values: 0x70}
      - {series: 'elicit_workers_idle{session="deserted"}', values: 0x70}
      - {series: 'elicit_oldest_task_seconds{session="deserted"}', values: 0+60x70}
      - {series: 'elicit_workers_busy{session="stuck"}', values: 1x70}
      - {series: 'elicit_workers_idle{session="stuck"}', values: 0x70}
      - {series: 'elicit_oldest_task_seconds{session="stuck"}', values: 0+60x70}
      - {series: 'elicit_workers_busy{session="well"}', values: 0x70}
      - {series: 'elicit_workers_idle{session="well"}', values: 2x70}
      - {series: 'elicit_oldest_task_seconds{session="well"}', values: 0x70}
    alert_rule_test:
      - {eval_time: 5m, alertname: ElicitSessionHasNoWorker}
      - {eval_time: 55m, alertname: ElicitTaskStuck}
      - eval_time: 15m
        alertname: ElicitSessionHasNoWorker
        exp_alerts:
          - exp_labels: {severity: warning, session: deserted}
            exp_annotations: {summary: No worker serves session deserted.}
      - eval_time: 65m
        alertname: ElicitTaskStuck
        exp_alerts:
          - exp_labels: {severity: warning, session: stuck}
            exp_annotations: {summary: A task of session stuck has been open for over an hour.}

  - name: one worker of two fails often
    interval: 1m
    input_series:
      - {series: 'elicit_worker_tasks_total{instance="a",outcome="done"}', values: 0+100x15}
      - {series: 'elicit_worker_tasks_total{instance="a",outcome="failed"}', values: 0+1x15}
      - {series: 'elicit_worker_tasks_total{instance="b",outcome="done"}', values: 0+100x15}
      - {series: 'elicit_worker_tasks_total{instance="b",outcome="failed"}', values: 0+50x15}
    alert_rule_test:
      - eval_time: 12m
        alertname: ElicitWorkerFailing
        exp_alerts:
          - exp_labels: {severity: warning, instance: b}
            exp_annotations: {summary: Over a tenth of the tasks fail on b.}
