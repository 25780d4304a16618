# Prometheus alert rules for sadvise. Metrics named sadvise_site_ are the same on
# every login node that shares a store, so their rules drop the instance label.
groups:
  - name: sadvise
    rules:
      - alert: SadviseDown
        expr: sadvise_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "sadvise does not answer on {{ $labels.instance }}, so jobs go in without advice or limits."

      - alert: SadviseMetricsStale
        expr: time() - sadvise_status_time_seconds > 600
        labels: {severity: warning}
        annotations:
          summary: "sadvise's metrics file on {{ $labels.instance }} is no longer being written."

      - alert: SadviseMetricsMissing
        expr: absent(sadvise_up)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "No login node reports sadvise's metrics."

      - alert: SadviseRestarting
        expr: changes(sadvise_start_time_seconds[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "sadvise keeps restarting on {{ $labels.instance }}."

      - alert: SadviseStoreFailing
        expr: sadvise_store_up == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "sadvise cannot use its store on {{ $labels.instance }}, so limits only warn."

      - alert: SadviseStoreLost
        expr: sadvise_store_lost == 1
        labels: {severity: critical}
        annotations:
          summary: "sadvise found its store damaged or emptied on {{ $labels.instance }}."

      - alert: SadviseConfigInvalid
        expr: sadvise_config_valid == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "sadvise's site config on {{ $labels.instance }} is invalid."

      - alert: SadviseAccountingStale
        expr: sadvise_sync_age_seconds > 900 or sadvise_jobs_hidden == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "sadvise is not reading Slurm's accounting on {{ $labels.instance }}."

      - alert: SadviseLimitCheckFailing
        expr: sadvise_limit_check_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "sadvise cannot check accepted jobs against the limits on {{ $labels.instance }}."

      - alert: SadviseGuardFailing
        expr: sadvise_time_guard_enabled > sadvise_time_guard_up or sadvise_memory_guard_enabled > sadvise_memory_guard_up
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "sadvise's guard does not work on {{ $labels.instance }}, so jobs that took a guarded cut are at risk."

      - alert: SadviseWatchFailing
        expr: sadvise_watch_failing == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "sadvise cannot watch jobs or the login node on {{ $labels.instance }}; sadvise doctor says why."

      - alert: SadviseMissingDeadlines
        expr: >
          increase(sadvise_missed_deadlines_total[15m]) >= 10
          and increase(sadvise_missed_deadlines_total[15m]) > 0.1 * increase(sadvise_submissions_total[15m])
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over a tenth of sadvise's answers on {{ $labels.instance }} come too late."

      - alert: SadviseMailFailing
        expr: sadvise_mail_enabled > sadvise_mail_up
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "sadvise's mail is failing on {{ $labels.instance }}."

      - alert: SadviseMailDelayed
        expr: max without (instance) (sadvise_site_mail_wait_seconds) > 4 * 3600
        labels: {severity: warning}
        annotations:
          summary: "Mail from sadvise has waited for over four hours."

      - alert: SadviseLimitUnenforced
        expr: max without (instance) (increase(sadvise_site_limit_events_total{event="unenforced"}[1h])) > 0
        labels: {severity: info}
        annotations:
          summary: "A job exceeded the limit {{ $labels.limit }} without it being applied."

      - alert: SadviseCutsKillJobs
        expr: >
          max without (instance) (sadvise_site_week_jobs_killed_by_cuts) >= 5
          and max without (instance) (sadvise_site_week_jobs_killed_by_cuts)
            > 0.05 * sum without (outcome) (max without (instance) (sadvise_site_week_advice{outcome=~"applied|followed"}))
        labels: {severity: warning}
        annotations:
          summary: "More jobs die of sadvise's cuts than the default caution allows."
