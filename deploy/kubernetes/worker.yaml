# These score tables for any session. A worker with an oracle is a copy of this Deployment,
# with your oracle's image, and --session and --oracle-cmd added.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 4
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      automountServiceAccountToken: false
      securityContext: {runAsNonRoot: true, fsGroup: 10001}
      containers:
        - name: worker
          image: elicit
          args: [worker, --metrics, "0.0.0.0:9464", --plain-http, --log-format, json]
          env:
            - {name: ELICIT_NATS, value: "tls://nats-0.nats:4222,tls://nats-1.nats:4222,tls://nats-2.nats:4222"}
            - {name: ELICIT_CREDENTIALS, value: /credentials/worker.json}
          resources:
            requests: {cpu: "1", memory: 256Mi}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true}
          volumeMounts:
            - {name: credentials, mountPath: /credentials, readOnly: true}
      volumes:
        - name: credentials
          secret: {secretName: elicit-worker}
