global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yml]

# Compose's DNS lists every replica of a service.
scrape_configs:
  - job_name: elicit-coordinator
    dns_sd_configs:
      - {names: [coordinator], type: A, port: 9464, refresh_interval: 5s}
  - job_name: elicit-worker
    dns_sd_configs:
      - {names: [worker], type: A, port: 9464, refresh_interval: 5s}
