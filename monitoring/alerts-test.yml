# Run with: promtool test rules alerts-test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a restart is not an outage
    interval: 1m
    input_series:
      - {series: 'sadvise_up{instance="a"}', values: '0x20'}
      - {series: 'sadvise_up{instance="b"}', values: '1x7 0 0 1x10'}
    alert_rule_test:
      - {alertname: SadviseDown, eval_time: 4m}
      - alertname: SadviseDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "sadvise does not answer on a, so jobs go in without advice or limits."}

  - name: a file that stops changing
    interval: 1m
    input_series:
      - {series: 'sadvise_status_time_seconds{instance="a"}', values: '0x20'}
      - {series: 'sadvise_status_time_seconds{instance="b"}', values: '0+60x20'}
    alert_rule_test:
      - {alertname: SadviseMetricsStale, eval_time: 9m}
      - alertname: SadviseMetricsStale
        eval_time: 11m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise's metrics file on a is no longer being written."}

  - name: no node reports
    interval: 1m
    input_series:
      - {series: 'sadvise_up{instance="a"}', values: '1x20'}
    alert_rule_test:
      - {alertname: SadviseMetricsMissing, eval_time: 20m}
      - alertname: SadviseMetricsMissing
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "No login node reports sadvise's metrics."}

  - name: three restarts, and one
    interval: 1m
    input_series:
      - {series: 'sadvise_start_time_seconds{instance="a"}', values: '1 2 3 4x9'}
      - {series: 'sadvise_start_time_seconds{instance="b"}', values: '1 2x11'}
    alert_rule_test:
      - alertname: SadviseRestarting
        eval_time: 9m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise keeps restarting on a."}

  - name: only the node with store_up 0
    interval: 1m
    input_series:
      - {series: 'sadvise_store_up{instance="a"}', values: '0x20'}
      - {series: 'sadvise_store_up{instance="b"}', values: '1x20'}
    alert_rule_test:
      - alertname: SadviseStoreFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "sadvise cannot use its store on a, so limits only warn."}

  - name: only the node with store_lost 1
    interval: 1m
    input_series:
      - {series: 'sadvise_store_lost{instance="a"}', values: '1x20'}
      - {series: 'sadvise_store_lost{instance="b"}', values: '0x20'}
    alert_rule_test:
      - alertname: SadviseStoreLost
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "sadvise found its store damaged or emptied on a."}

  - name: only the node with config_valid 0
    interval: 1m
    input_series:
      - {series: 'sadvise_config_valid{instance="a"}', values: '0x20'}
      - {series: 'sadvise_config_valid{instance="b"}', values: '1x20'}
    alert_rule_test:
      - alertname: SadviseConfigInvalid
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise's site config on a is invalid."}

  - name: only the node with limit_check_up 0
    interval: 1m
    input_series:
      - {series: 'sadvise_limit_check_up{instance="a"}', values: '0x20'}
      - {series: 'sadvise_limit_check_up{instance="b"}', values: '1x20'}
    alert_rule_test:
      - alertname: SadviseLimitCheckFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise cannot check accepted jobs against the limits on a."}

  - name: old or hidden accounting
    interval: 1m
    input_series:
      - {series: 'sadvise_sync_age_seconds{instance="a"}', values: '1000+60x20'}
      - {series: 'sadvise_sync_age_seconds{instance="b"}', values: '30x20'}
      - {series: 'sadvise_sync_age_seconds{instance="c"}', values: '30x20'}
      - {series: 'sadvise_jobs_hidden{instance="b"}', values: '1x20'}
      - {series: 'sadvise_jobs_hidden{instance="c"}', values: '0x20'}
    alert_rule_test:
      - {alertname: SadviseAccountingStale, eval_time: 14m}
      - alertname: SadviseAccountingStale
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise is not reading Slurm's accounting on a."}
          - exp_labels: {instance: b, severity: warning}
            exp_annotations: {summary: "sadvise is not reading Slurm's accounting on b."}

  - name: a guard that is off is not failing
    interval: 1m
    input_series:
      - {series: 'sadvise_time_guard_enabled{instance="a"}', values: '1x9'}
      - {series: 'sadvise_time_guard_up{instance="a"}', values: '0x9'}
      - {series: 'sadvise_memory_guard_enabled{instance="b"}', values: '1x9'}
      - {series: 'sadvise_memory_guard_up{instance="b"}', values: '0x9'}
      - {series: 'sadvise_time_guard_enabled{instance="c"}', values: '0x9'}
      - {series: 'sadvise_time_guard_up{instance="c"}', values: '0x9'}
    alert_rule_test:
      - {alertname: SadviseGuardFailing, eval_time: 4m}
      - alertname: SadviseGuardFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: a, severity: critical}
            exp_annotations: {summary: "sadvise's guard does not work on a, so jobs that took a guarded cut are at risk."}
          - exp_labels: {instance: b, severity: critical}
            exp_annotations: {summary: "sadvise's guard does not work on b, so jobs that took a guarded cut are at risk."}

  - name: a watch that fails, not one that works or is off
    interval: 1m
    input_series:
      - {series: 'sadvise_watch_failing{instance="a"}', values: 1x20}
      - {series: 'sadvise_watch_failing{instance="b"}', values: 0x20}
    alert_rule_test:
      - {alertname: SadviseWatchFailing, eval_time: 14m}
      - alertname: SadviseWatchFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise cannot watch jobs or the login node on a; sadvise doctor says why."}

  - name: a large share, not a busy, an idle or a restarted node
    interval: 1m
    input_series:
      - {series: 'sadvise_missed_deadlines_total{instance="a"}', values: '0+2x30'}
      - {series: 'sadvise_submissions_total{instance="a"}', values: '0+10x30'}
      - {series: 'sadvise_missed_deadlines_total{instance="b"}', values: '0+2x30'}
      - {series: 'sadvise_submissions_total{instance="b"}', values: '0+100x30'}
      - {series: 'sadvise_missed_deadlines_total{instance="c"}', values: '0x19 1x10'}
      - {series: 'sadvise_submissions_total{instance="c"}', values: '0x19 1x10'}
      - {series: 'sadvise_missed_deadlines_total{instance="d"}', values: '500x12 0x17'}
      - {series: 'sadvise_submissions_total{instance="d"}', values: '900x12 0+1x17'}
    alert_rule_test:
      - alertname: SadviseMissingDeadlines
        eval_time: 29m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "Over a tenth of sadvise's answers on a come too late."}

  - name: mail that is off is not failing
    interval: 1m
    input_series:
      - {series: 'sadvise_mail_enabled{instance="a"}', values: '1x20'}
      - {series: 'sadvise_mail_up{instance="a"}', values: '0x20'}
      - {series: 'sadvise_mail_enabled{instance="b"}', values: '0x20'}
      - {series: 'sadvise_mail_up{instance="b"}', values: '0x20'}
    alert_rule_test:
      - {alertname: SadviseMailFailing, eval_time: 14m}
      - alertname: SadviseMailFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "sadvise's mail is failing on a."}

  - name: two nodes report one queue
    interval: 1m
    input_series:
      - {series: 'sadvise_site_mail_wait_seconds{instance="a"}', values: '14100+60x20'}
      - {series: 'sadvise_site_mail_wait_seconds{instance="b"}', values: '14100+60x20'}
    alert_rule_test:
      - {alertname: SadviseMailDelayed, eval_time: 4m}
      - alertname: SadviseMailDelayed
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Mail from sadvise has waited for over four hours."}

  - name: two nodes report one event, and a gap is none
    interval: 1m
    input_series:
      - {series: 'sadvise_site_limit_events_total{instance="a",limit="big",event="unenforced"}', values: '7x9 8x9'}
      - {series: 'sadvise_site_limit_events_total{instance="b",limit="big",event="unenforced"}', values: '7x2 _x3 7x3 8x9'}
      - {series: 'sadvise_site_limit_events_total{instance="a",limit="big",event="capped"}', values: '0+5x19'}
    alert_rule_test:
      - {alertname: SadviseLimitUnenforced, eval_time: 9m}
      - alertname: SadviseLimitUnenforced
        eval_time: 15m
        exp_alerts:
          - exp_labels: {limit: big, event: unenforced, severity: info}
            exp_annotations: {summary: "A job exceeded the limit big without it being applied."}

  - name: kills against the cuts that were taken, counted once
    interval: 1m
    input_series:
      - {series: 'sadvise_site_week_jobs_killed_by_cuts{instance="a"}', values: '5x4 7x9'}
      - {series: 'sadvise_site_week_jobs_killed_by_cuts{instance="b"}', values: '5x4 7x9'}
      - {series: 'sadvise_site_week_advice{instance="a",outcome="applied"}', values: '60x14'}
      - {series: 'sadvise_site_week_advice{instance="a",outcome="followed"}', values: '60x14'}
      - {series: 'sadvise_site_week_advice{instance="a",outcome="ignored"}', values: '900x14'}
      - {series: 'sadvise_site_week_advice{instance="b",outcome="applied"}', values: '60x14'}
      - {series: 'sadvise_site_week_advice{instance="b",outcome="followed"}', values: '60x14'}
      - {series: 'sadvise_site_week_advice{instance="b",outcome="ignored"}', values: '900x14'}
    alert_rule_test:
      - {alertname: SadviseCutsKillJobs, eval_time: 3m}
      - alertname: SadviseCutsKillJobs
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "More jobs die of sadvise's cuts than the default caution allows."}
