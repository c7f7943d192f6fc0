# Alert rules for Prometheus. Name this file under rule_files.
groups:
  - name: millrace
    rules:
      - alert: MillraceDeadLetters
        expr: sum by (job, vhost, queue) (increase(millrace_queue_dead_lettered_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Queue {{ $labels.queue }} in {{ $labels.vhost }} is dead-lettering messages."

      - alert: MillraceBacklogGrowing
        expr: >
          max by (job, vhost, queue) (deriv(rabbitmq_queue_messages_ready[10m])) > 0
          and (max by (job, vhost, queue) (millrace_queue_oldest_message_seconds) > 60
          or max by (job, vhost, queue) (rabbitmq_queue_messages_ready) > 10000)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The backlog of queue {{ $labels.queue }} in {{ $labels.vhost }} keeps growing."
          description: "`millrace advice` says how many consumers it needs."

      - alert: MillraceGroupFallingBehind
        expr: >
          max by (job, vhost, group, stream) (deriv(millrace_group_lag[10m])) > 0
          and max by (job, vhost, group, stream) (millrace_group_lag) > 10000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} keeps falling behind stream {{ $labels.stream }}."

      - alert: MillraceDiskFilling
        expr: >
          predict_linear(rabbitmq_disk_space_available_bytes[1h], 6 * 3600)
          < rabbitmq_disk_space_available_limit_bytes
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "At this rate {{ $labels.instance }} blocks publishers within six hours, for lack of disk."

      - alert: MillraceDiskFull
        expr: rabbitmq_alarms_free_disk_space_watermark == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} blocks publishers, because a node is short of disk."

      - alert: MillraceNodeMissing
        expr: min by (job) (millrace_cluster_members_ready) < max by (job) (millrace_cluster_members)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A node of {{ $labels.job }} takes no clients."
