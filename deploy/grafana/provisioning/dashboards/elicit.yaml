apiVersion: 1
providers:
  - name: elicit
    type: file
    options:
      path: /etc/grafana/dashboards
